#!/bin/sh
# Builds the small Debian 13 system in which `python -m checks.wine` runs Wine 10. Debian 12's Wine 8 hangs.
# It needs root and mmdebstrap, and does nothing if that system is built. `--path` only prints where it goes.
set -eu

PACKAGES=wine,wine64,libgl1-mesa-dri,libglx-mesa0,libgl1,libegl1,libglu1-mesa,fonts-dejavu-core

exec "$(dirname "$0")/debian_root.sh" wine "$PACKAGES" "$@"
