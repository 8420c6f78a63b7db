"""Runs the tests that take too long for every change. Further arguments go to pytest."""

import sys

import pytest

if __name__ == "__main__":
    sys.exit(pytest.main(["-m", "long", *sys.argv[1:]]))
