#!/bin/sh
# Installs what the tests need, then runs every check. With arguments, it runs only pytest, with them.
set -eu
cd "$(dirname "$0")"
. scripts/setup.sh
unset PYTHONDONTWRITEBYTECODE  # or each of the hundreds of processes would compile the source again

# shellcheck disable=SC2086
system_packages $GRAPHICS_PACKAGES git xvfb xdotool iproute2 locales qemu-system-arm chromium libatomic1
system_packages gcc libc6-dev python3-dev exfatprogs exfat-fuse
system_packages mono-mcs libmono-system-runtime-serialization4.0-cil libmono-system-xml-linq4.0-cil
system_packages arduino-builder arduino-core-avr libsimavr-dev libelf-dev
python_packages test
.venv/bin/python -m scripts.compile_physics || echo "The physics could not be compiled; carrying on with its source."
if [ "$(id -u)" = 0 ] && command -v apt-get >/dev/null; then
    system_packages mmdebstrap
    scripts/monado_root.sh || echo "Monado could not be installed; carrying on without the VR tests."
fi
command -v node >/dev/null && command -v npm >/dev/null || system_packages nodejs npm
scripts/makecode_tools.sh || echo "MakeCode could not be installed; carrying on without compiling the lesson."
if [ ! -x .rigs/actionlint/bin/actionlint ] && command -v micromamba >/dev/null; then
    echo "Installing actionlint from conda-forge into .rigs, to check the GitHub workflows."
    micromamba create --quiet --yes --prefix "$PWD/.rigs/actionlint" --override-channels -c conda-forge actionlint ||
        echo "actionlint could not be installed; carrying on without checking the workflows."
fi

if [ $# = 0 ]; then
    .venv/bin/ruff check
    .venv/bin/ruff format --check
    .venv/bin/mypy
    .venv/bin/lint-imports --no-logo
    .venv/bin/python -m pytest -n 3 --dist loadfile -m "not alone and not long"  # three, as many tests mostly wait
    set -- -m alone
fi
exec .venv/bin/python -m pytest "$@"
