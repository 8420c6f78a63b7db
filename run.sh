#!/bin/sh
# Installs what is needed, then starts the hub and the simulator. Arguments go to `anywheel`.
set -eu
here=$(pwd)
cd "$(dirname "$0")"
project=$(pwd)
. scripts/setup.sh

# shellcheck disable=SC2086
system_packages $GRAPHICS_PACKAGES
case " $* " in
" phone "*) python_packages phone ;;
" study "*) python_packages maps,study,vr ;;
" doctor "* | *[\ =]vr\ *) python_packages maps,vr ;;
*) python_packages maps ;;
esac
cd "$here"

if [ $# = 0 ] && [ "$(uname)" = Linux ] && [ -z "${DISPLAY:-}" ]; then
    echo "There is no display, so here is a short offscreen demonstration instead."
    set -- demo
fi
exec "$project/.venv/bin/python" -m anywheel "$@"
