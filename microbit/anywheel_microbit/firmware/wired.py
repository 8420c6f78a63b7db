# A wheel on a USB cable.
import cable
import wheel

from microbit import uart


def crashed():
    return any(line.startswith(b"impact:") for line in cable.lines())


def run(_group):
    wheel.turn(uart.write, lambda: 20, True, crashed)
