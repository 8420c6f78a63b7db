#!/bin/sh
# Builds the small Debian 13 system in which the tests run Monado, a real OpenXR runtime, without a GPU.
# It needs root and mmdebstrap, and does nothing if that system is built. `--path` only prints where it goes.
set -eu

# python3 brings the shared libraries that the tests' own interpreter needs in there.
PACKAGES=monado-service,libopenxr1-monado,mesa-vulkan-drivers,libgl1-mesa-dri,libglx-mesa0,libgl1,libegl1
PACKAGES=$PACKAGES,libglu1-mesa,libfontconfig1,fonts-dejavu-core,libopenal1,python3

exec "$(dirname "$0")/debian_root.sh" monado "$PACKAGES" "$@"
