# The board on the USB cable that passes on the remotes' lines, and tells a remote when its car crashes.
import air
import cable
import radio
from utime import ticks_diff, ticks_ms

from microbit import Image, display, sleep, uart

# The radio loses packets, so each alarm is sent several times.
ALARMS = 4
ALARMS_APART_MS = 15


def sound(alarms):
    # `alarms` has the packets that are still to be sent, and how many times each.
    for line in cable.lines():
        name = line.split(b",impact:")[0]
        if name != line and name.startswith(b"@") and len(name) < 10:
            alarms[b"!" + name[1:]] = ALARMS
    for packet in list(alarms):
        radio.send_bytes(packet)
        alarms[packet] -= 1
        if not alarms[packet]:
            del alarms[packet]


def run(group):
    greeting = "#anywheel,1,bridge,%d\n" % group
    air.join(group)
    alarms = {}
    alarmed = ticks_ms()
    while True:
        uart.write(greeting)
        heard = False
        since = ticks_ms()
        while ticks_diff(ticks_ms(), since) < 500:
            packet = radio.receive_bytes()
            if ticks_diff(ticks_ms(), alarmed) >= ALARMS_APART_MS:
                alarmed = ticks_ms()
                sound(alarms)
            if not packet:
                sleep(1)
            elif packet[0] == 64 and packet[-1] == 10:  # from "@" to the end of a line
                uart.write(packet)
                heard = True
        display.show(Image.DIAMOND if heard else Image.DIAMOND_SMALL)
