#!/bin/sh
# Builds the small Debian 13 system in which the tests run Monado, a real OpenXR runtime, without a GPU.
# It needs root and mmdebstrap, and does nothing if that system is built. `--path` only prints where it goes.
set -eu

# python3 brings the shared libraries that the tests' own interpreter needs in there.
PACKAGES=monado-service,libopenxr1-monado,mesa-vulkan-drivers,libgl1-mesa-dri,libglx-mesa0,libgl1,libegl1
PACKAGES=$PACKAGES,libglu1-mesa,libfontconfig1,fonts-dejavu-core,libopenal1,python3

cache="${XDG_CACHE_HOME:-$HOME/.cache}/anywheel-tests"
root="$cache/monado-$(echo "$PACKAGES" | cksum | cut -d' ' -f1)"

if [ "${1:-}" = --path ]; then
    echo "$root"
    exit
fi
[ ! -d "$root" ] || exit 0

mkdir -p "$cache"
exec 9>"$cache/lock"
flock 9
[ ! -d "$root" ] || exit 0

# The Debian mirror that apt uses. Without one (on Ubuntu, say), mmdebstrap picks Debian's own.
# shellcheck disable=SC2016
mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Label: Debian' | head -n 1)

echo "Building a Debian 13 system with Monado for the VR tests; this takes about two minutes, once."
echo "It takes about 1 GB in $root, which you can delete at any time."
# It gets its name only when whole. The namespaces end the build's mounts and processes along with it.
rm -rf --one-file-system "$cache/unfinished"
if ! unshare --mount --pid --fork --kill-child --mount-proc \
    mmdebstrap --mode=root --variant=apt --include="$PACKAGES" \
    --dpkgopt=force-unsafe-io --dpkgopt='path-exclude=/usr/share/doc/*' \
    trixie "$cache/unfinished" ${mirror:+"deb $mirror trixie main"} >"$cache/build.log" 2>&1; then
    tail -n 20 "$cache/build.log" >&2
    exit 1
fi
mv "$cache/unfinished" "$root"
