#!/bin/sh
# Builds the phone app into phone_app/bin/. It needs Linux and the internet; see docs/contributing/building.md.
set -eu
cd "$(dirname "$0")/.."
. scripts/setup.sh
. scripts/apk_tools.sh

system_packages git zip unzip build-essential autoconf automake autopoint gettext libtool \
    libltdl-dev pkg-config cmake zlib1g-dev libffi-dev libssl-dev python3-venv
use_jdk
use_apk_tools "$(pwd)/phone_app/.buildozer/tools"
cd phone_app
exec buildozer android debug
