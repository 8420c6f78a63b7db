# Passes the frames of `anywheel blocks --matrix` to a MAX7219: CLK on pin 13, DIN on 15 and CS on 16.
from utime import ticks_diff, ticks_ms

from microbit import Image, display, pin16, sleep, spi, uart

# A frame is a pair of bytes for each of these registers, in this order.
REGISTERS = b"\x0f\x09\x0b\x0a\x0c\x01\x02\x03\x04\x05\x06\x07\x08"


def run(group):
    pin16.write_digital(1)
    spi.init(baudrate=1000000, bits=8, mode=0)
    display.show(Image.SQUARE_SMALL)
    frame = b""
    heard = ticks_ms()
    while True:
        more = uart.read(26 - len(frame))
        if not more:
            if ticks_diff(ticks_ms(), heard) > 1000:  # this is how flashing knows that it worked
                uart.write("#anywheel,1,matrix,%d\n" % group)
                heard = ticks_ms()
            sleep(1)
            continue
        heard = ticks_ms()
        frame += more
        # After a lost byte the registers are out of place. Skip ahead until they are in place again.
        while any(frame[at] != REGISTERS[at // 2] for at in range(0, len(frame), 2)):
            frame = frame[1:]
        if len(frame) == 26:
            for at in range(0, 26, 2):
                pin16.write_digital(0)
                spi.write(frame[at : at + 2])
                pin16.write_digital(1)  # the chip takes the pair as CS rises
            frame = b""
