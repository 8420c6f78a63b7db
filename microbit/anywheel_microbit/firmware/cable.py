# What the hub says down the USB cable, once it has been asked for news of the car.
from utime import ticks_diff, ticks_ms

from microbit import uart

asked = ticks_ms()
unfinished = b""


def lines():
    # The whole lines that have come since the last call. It never waits.
    global asked, unfinished
    if ticks_diff(ticks_ms(), asked) > 1000:
        asked = ticks_ms()
        uart.write("vehicle?\n")
    if not uart.any():
        return ()
    whole = (unfinished + (uart.read(64) or b"")).split(b"\n")
    unfinished = whole.pop()[-32:]
    return whole
