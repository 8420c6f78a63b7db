# A wheel on a USB cable.
import wheel

from microbit import uart


def run(_group):
    wheel.turn(uart.write, lambda: 20, True)
