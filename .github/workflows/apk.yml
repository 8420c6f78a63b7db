name: APK

on:
  release:
    types: [published]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: "17"
      - name: Build
        run: |
          # Nobody is there to answer, so running this workflow accepts the Android SDK's licence.
          sed -i 's/^\[app\]$/&\nandroid.accept_sdk_license = True/' phone_app/buildozer.spec
          scripts/build_apk.sh
          cp phone_app/bin/*.apk anywheel.apk
      - uses: actions/upload-artifact@v4
        with:
          name: apk
          path: anywheel.apk
          if-no-files-found: error

  # A job of its own, so that the build's downloaded tools never run with the right to write.
  attach:
    if: github.event_name == 'release'
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          name: apk
      - name: Attach it to the release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
          TAG: ${{ github.event.release.tag_name }}
        run: gh release upload "$TAG" anywheel.apk --clobber
