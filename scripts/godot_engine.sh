#!/bin/sh
# Unpacks Godot 4, with its libraries, into the tests' cache, and prints the folder. It installs nothing.
# Of Debian's releases, only the unstable one has Godot 4.
set -eu

root="${XDG_CACHE_HOME:-$HOME/.cache}/anywheel-tests/godot"
if [ ! -d "$root" ]; then
    work="$root.unfinished"
    rm -rf "$work"
    mkdir -p "$work/lists/partial" "$work/archives/partial" "$work/root"
    touch "$work/status"
    # shellcheck disable=SC2016
    mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Label: Debian' | head -n 1)
    echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror sid main" >"$work/sources.list"
    set -- -qq -o "Dir::Etc::sourcelist=$work/sources.list" -o Dir::Etc::sourceparts=- -o "Dir::Cache=$work" \
        -o "Dir::State::lists=$work/lists" -o "Dir::State::status=$work/status" -o Acquire::Languages=none
    apt-get "$@" update >&2
    apt-get "$@" install --download-only --no-install-recommends godot >&2
    for package in "$work"/archives/*.deb; do dpkg-deb --extract "$package" "$work/root"; done
    mv "$work/root" "$root"
    rm -rf "$work"
fi
echo "$root"
