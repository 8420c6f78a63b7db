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

# Set $python to a Python of at least this minor version.
find_python() {
    for python in python3 python3.14 python3.13 python3.12 python3.11 python3.15 python; do
        "$python" -c "import sys; sys.exit(sys.version_info < (3, $1))" 2>/dev/null && return 0
    done
    echo "Anywheel needs Python 3.11 to 3.14. Get it from python.org, then run this again." >&2
    exit 2
}

# Install the project with these extras, such as maps,vr, unless that was done since its requirements changed.
python_packages() {
    .venv/bin/python scripts/install.py "$1" --ready 2>/dev/null && return 0
    find_python 8 # any will do: install.py looks for one that has Anywheel's packages
    "$python" -c 'import ensurepip' 2>/dev/null || system_packages python3-venv
    [ "$(uname -m)" != aarch64 ] || system_packages g++ python3-dev # moderngl has no wheel there
    "$python" scripts/install.py "$1" || exit
}

GRAPHICS_PACKAGES="libgl1 libegl1 libgl1-mesa-dri libglx-mesa0 libegl-mesa0 libfontconfig1 libopenal1"
GRAPHICS_PACKAGES="$GRAPHICS_PACKAGES libxrender1 libxi6 libxrandr2" # for a window
