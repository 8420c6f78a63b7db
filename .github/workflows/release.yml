name: Release

on:
  release:
    types: [published]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  tests:
    uses: ./.github/workflows/tests.yml

  wheel-zip-and-hex:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - uses: mamba-org/setup-micromamba@v2
      - name: Build
        run: |
          python -m pip install -c constraints.txt . uv
          python -m uv build --wheel
          HATCH_BUILD_HOOKS_ENABLE=1 python -m uv build --wheel
          python -m portable
          python -m anywheel microbit hex dist/anywheel.hex
      - uses: actions/upload-artifact@v4
        with:
          name: wheel-zip-and-hex
          path: |
            dist/*.whl
            dist/anywheel-windows.zip
            dist/anywheel.hex
          if-no-files-found: error

  apk:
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

  # A job of its own, so that the builds' downloaded tools never run with the right to write.
  # If only the APK fails, the other files are still attached.
  attach:
    if: >-
      !cancelled() && github.event_name == 'release' &&
      needs.tests.result == 'success' && needs.wheel-zip-and-hex.result == 'success'
    needs: [tests, wheel-zip-and-hex, apk]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          path: files
          merge-multiple: true
      - name: Attach them to the release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
          TAG: ${{ github.event.release.tag_name }}
        run: gh release upload "$TAG" files/* --clobber
