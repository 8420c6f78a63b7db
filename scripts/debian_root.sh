#!/bin/sh
# Builds a small Debian 13 system for the tests: debian_root.sh NAME PACKAGE,PACKAGE,... [--path]
# It needs root and mmdebstrap, and does nothing if that system is built. `--path` only prints where it goes.
set -eu

name=$1
packages=$2
cache="${XDG_CACHE_HOME:-$HOME/.cache}/anywheel-tests"
root="$cache/$name-$(echo "$packages" | cksum | cut -d' ' -f1)"

if [ "${3:-}" = --path ]; then
    echo "$root"
    exit
fi
[ ! -d "$root" ] || exit 0

mkdir -p "$cache"
exec 9>"$cache/$name.lock"
flock 9
[ ! -d "$root" ] || exit 0

# The Debian mirror that apt uses. Without one (on Ubuntu, say), mmdebstrap picks Debian's own.
# shellcheck disable=SC2016
mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Label: Debian' | head -n 1)

echo "Building a Debian 13 system with $name for the tests; this takes about two minutes, once."
echo "It takes about 1 GB in $root, which you can delete at any time."
# It gets its name only when whole. The namespaces end the build's mounts and processes along with it.
rm -rf --one-file-system "$cache/$name.unfinished"
if ! unshare --mount --pid --fork --kill-child --mount-proc \
    mmdebstrap --mode=root --variant=apt --include="$packages" \
    --dpkgopt=force-unsafe-io --dpkgopt='path-exclude=/usr/share/doc/*' \
    trixie "$cache/$name.unfinished" ${mirror:+"deb $mirror trixie main"} >"$cache/$name.log" 2>&1; then
    tail -n 20 "$cache/$name.log" >&2
    exit 1
fi
mv "$cache/$name.unfinished" "$root"
