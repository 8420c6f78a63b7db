#!/bin/sh
# Builds the phone app into phone_app/bin/. It needs Linux and the internet; see docs/app.md.
set -eu
cd "$(dirname "$0")/.."
. scripts/setup.sh

system_packages git zip unzip default-jdk-headless build-essential autoconf automake autopoint gettext libtool \
    libltdl-dev pkg-config cmake zlib1g-dev libffi-dev libssl-dev python3-venv
find_python
# Buildozer installs more packages as it goes, so it gets an environment of its own.
tools="$(pwd)/phone_app/.buildozer/tools"
"$python" -m venv "$tools"
export VIRTUAL_ENV="$tools" PATH="$tools/bin:$PATH"
python -m pip install --quiet --disable-pip-version-check -c constraints.txt buildozer setuptools
cd phone_app
exec buildozer android debug
