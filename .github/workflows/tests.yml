name: Tests

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    # Debian, whose packages test.sh names. Monado and the network namespaces need root's rights.
    container:
      image: debian:12
      options: --privileged --init --shm-size=1g
    steps:
      - run: apt-get update && apt-get install -y git ca-certificates python3-venv bzip2
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: mamba-org/setup-micromamba@v2  # with which test.sh installs actionlint
      - run: .ci/run

  # Here a test whose rig is missing, such as Xvfb or OpenGL, is a named skip.
  others:
    strategy:
      fail-fast: false
      matrix:
        system: [windows-2025, macos-15]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - run: python -m pip install -c constraints.txt -e ".[test]"
      - run: python -m pytest -n 2 --dist loadfile -m "not alone"
      - run: python -m pytest -m alone
