# A wheel on batteries. It sends its lines by radio, each with its name in front.
import random

import air
import machine
import radio
import wheel

from microbit import display, uart


def own_name():
    # A letter and three digits from the chip's serial number: always the same, and never a rude word.
    number = 0
    for byte in machine.unique_id():
        number = (number * 257 + byte) % 19997
    return "%s%03d" % ("ACDEFHJKLMNPRTUVWXYZ"[number // 1000], number % 1000)


def run(group):
    name = own_name()
    greeting = "#anywheel,1,remote,%d,%s\n" % (group, name)
    prefix = "@" + name + ","
    alarm = b"!" + bytes(name, "ascii")
    sent = 0

    def send(line):
        nonlocal sent
        radio.send_bytes(prefix + line)
        if sent == 0:
            uart.write(greeting)
        sent = (sent + 1) % 25

    def crashed():
        # The queue holds ten packets, and most are the other remotes' lines.
        heard = False
        for _ in range(10):
            packet = radio.receive_bytes()
            if packet is None:
                break
            heard = heard or packet == alarm
        return heard

    air.join(group)
    display.scroll(name + " ", wait=False, loop=True)
    # An uneven beat, so that two remotes whose packets collide do not go on colliding.
    wheel.turn(send, lambda: random.randint(16, 24), False, crashed)
