#!/bin/sh
# monado_enter.sh ROOT [KEEP...] -- COMMAND...
# Runs a command with ROOT's /usr and /etc in place of this machine's, apart from the paths to keep.
# Everything else stays visible. Start it with `unshare --mount`, so that the mounts end with the command.
set -eu
root=$1
shift
while [ "$1" != -- ]; do
    if [ -d "$1" ]; then mkdir -p "$root$1"; elif [ ! -e "$root$1" ]; then touch "$root$1"; fi
    mount -n --bind "$1" "$root$1"
    shift
done
shift
mount -n --bind "$root/etc" /etc
mount -n --rbind "$root/usr" /usr
exec "$@"
