# Shared by run.sh and test.sh: installs system packages, and Anywheel into .venv.

# Install those of the named Debian packages that are missing, after saying which.
system_packages() {
    [ "$(uname)" = Linux ] || return 0
    if ! command -v apt-get >/dev/null; then
        [ -d .venv ] || echo "If something is missing below, install your system's equivalents of: $*"
        return 0
    fi
    missing=
    for package in "$@"; do
        dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || missing="$missing $package"
    done
    [ -n "$missing" ] || return 0
    echo "Installing these system packages with apt-get:$missing"
    as_root=
    [ "$(id -u)" = 0 ] || as_root=sudo
    # shellcheck disable=SC2086
    if ! { $as_root apt-get -qq update &&
        $as_root env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300 install -y \
            --no-install-recommends $missing >/dev/null; }; then
        echo "They could not be installed; carrying on without. An administrator can run: apt-get install$missing"
    fi
}

find_python() {
    for python in python3 python3.14 python3.13 python3.12 python3.11 python; do
        "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null && return 0
    done
    echo "Anywheel needs Python 3.11 or newer. Get it from python.org, then run this again." >&2
    exit 2
}

# Install the project with these extras ("" or "[test]"), unless that was done since its requirements changed.
python_packages() {
    stamp=".venv/installed$1"
    wanted=$({ pwd && cat pyproject.toml constraints.txt; } | cksum)
    [ "$(cat "$stamp" 2>/dev/null)" = "$wanted" ] && .venv/bin/python -c '' 2>/dev/null && return 0
    if ! .venv/bin/python -m pip --version >/dev/null 2>&1; then
        find_python
        "$python" -c 'import ensurepip' 2>/dev/null || system_packages python3-venv
        "$python" -m venv --clear .venv
    fi
    echo "Installing Anywheel's Python packages into .venv; this takes a minute, once."
    .venv/bin/python -m pip install --quiet --disable-pip-version-check -c constraints.txt -e ".$1" || {
        echo "The installation failed, for the reason above. Check the network, then run this again." >&2
        exit 2
    }
    echo "$wanted" >"$stamp"
}

GRAPHICS_PACKAGES="libgl1 libegl1 libgl1-mesa-dri libglx-mesa0 libegl-mesa0 libfontconfig1 libopenal1"
GRAPHICS_PACKAGES="$GRAPHICS_PACKAGES libxrender1 libxi6 libxrandr2" # for a window
