"""Where Android starts the app. On a computer, run `anywheel phone`."""

from anywheel_phone.android_device import AndroidDevice
from anywheel_phone.start import run

if __name__ == "__main__":
    run(AndroidDevice())
