# The steps of build_apk.sh that need no Android SDK. Use it after setup.sh.

# Set JAVA_HOME to the first of these folders that has a JDK 17 or 21, which are those that Gradle accepts.
pick_jdk() {
    for home in "$@"; do
        [ -n "$home" ] || continue
        case $("$home/bin/javac" -version 2>&1) in
        *"javac 17"* | *"javac 21"*)
            export JAVA_HOME="$home" PATH="$home/bin:$PATH"
            return 0
            ;;
        esac
    done
    return 1
}

use_jdk() {
    pick_jdk "${JAVA_HOME:-}" /usr/lib/jvm/* && return 0
    for version in 17 21; do # Debian 12 has only the first, and Debian 13 only the second
        system_packages "openjdk-$version-jdk-headless"
        pick_jdk /usr/lib/jvm/* && return 0
    done
    echo "Gradle needs a JDK 17 or 21, and none was found. Install one, and name its folder in JAVA_HOME." >&2
    exit 2
}

# Buildozer installs more packages as it goes, so it gets an environment of its own, in this folder.
use_apk_tools() {
    find_python 11
    "$python" -m venv --clear "$1"
    export VIRTUAL_ENV="$1" PATH="$1/bin:$PATH"
    python -m pip install --quiet --disable-pip-version-check -c constraints.txt buildozer python-for-android
    # Every pip that the build runs keeps to the spec's versions. pip itself stays as the app's Python bundles it,
    # because python-for-android would upgrade it for one architecture and then mix two versions for the next.
    { sed -n 's/^requirements = //p' phone_app/buildozer.spec | tr , '\n' && echo pip==25.3; } >"$1/pins.txt"
    export PIP_CONSTRAINT="$1/pins.txt"
}
