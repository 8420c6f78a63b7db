# The board on the USB cable that passes on the remotes' lines.
import air
import radio
from utime import ticks_diff, ticks_ms

from microbit import Image, display, sleep, uart


def run(group):
    greeting = "#anywheel,1,bridge,%d\n" % group
    air.join(group)
    while True:
        uart.write(greeting)
        heard = False
        since = ticks_ms()
        while ticks_diff(ticks_ms(), since) < 500:
            packet = radio.receive_bytes()
            if not packet:
                sleep(1)
            elif packet[0] == 64 and packet[-1] == 10:  # from "@" to the end of a line
                uart.write(packet)
                heard = True
        display.show(Image.DIAMOND if heard else Image.DIAMOND_SMALL)
