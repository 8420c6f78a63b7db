#!/bin/sh
# Installs MakeCode's compiler for the micro:bit, with which the tests build the lesson's program offline.
# It needs npm, and does nothing if the compiler is there. `--path` only prints where it goes.
set -eu

# pxt-microbit names one exact version of pxt-core, so this pins the compiler too.
VERSION=9.1.1

cache="${XDG_CACHE_HOME:-$HOME/.cache}/anywheel-tests"
tools="$cache/makecode-$VERSION"

if [ "${1:-}" = --path ]; then
    echo "$tools"
    exit
fi
[ ! -d "$tools" ] || exit 0

mkdir -p "$cache"
if command -v flock >/dev/null; then
    exec 9>"$cache/makecode.lock"
    flock 9
    [ ! -d "$tools" ] || exit 0
fi

echo "Installing MakeCode's compiler for the lesson's tests; this takes about two minutes, once."
echo "It takes about 600 MB in $tools, which you can delete at any time."
# It gets its name only when whole.
unfinished="$cache/makecode-unfinished"
rm -rf "$unfinished"
mkdir "$unfinished"
if ! npm install --prefix "$unfinished" --ignore-scripts --no-package-lock --no-audit --no-fund \
    "pxt-microbit@$VERSION" >"$cache/makecode.log" 2>&1; then
    tail -n 20 "$cache/makecode.log" >&2
    exit 1
fi
mv "$unfinished" "$tools"
