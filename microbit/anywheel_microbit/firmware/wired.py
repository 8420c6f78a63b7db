# A wheel on a USB cable.
import cable
import wheel

from microbit import uart


def crashed():
    # If bytes were lost, a line may begin with the rest of another.
    return any(b"impact:" in line for line in cable.lines())


def run(_group):
    wheel.turn(uart.write, lambda: 20, True, crashed)
