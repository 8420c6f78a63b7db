"""The OpenXR session. Only `headset`, `tracking`, `governor` and `library` load without pyopenxr."""
