# The board as a wheel: upright, LEDs toward the driver, A on the left.
from utime import ticks_add, ticks_diff, ticks_ms

from microbit import Image, accelerometer, button_a, button_b, display, sleep

ARROWS = (Image.ARROW_W, Image.ARROW_NW, Image.ARROW_N, Image.ARROW_NE, Image.ARROW_E)
FLASH = Image("99999:" * 5)
FLASH_MS = 400


def turn(send, period_ms, arrow_at_once, crashed):
    # Calls send(line) for ever, and lights every LED for a moment whenever crashed() is true.
    # Unless arrow_at_once, the LEDs are left alone until then, or until a button is pressed.
    pointing = arrow_at_once
    shown = flashed = None
    due = ticks_ms()
    while True:
        # The sensor gives the direction of gravity: x grows as the right side goes down, and z falls as
        # the top leans away from the driver. Its y is about 1 g in this pose, and says little.
        x, _, z = accelerometer.get_values()
        a, b = int(button_a.is_pressed()), int(button_b.is_pressed())
        send("%d,%d,%d,%d\n" % (x, b - a, -z, a & b))

        if crashed():
            flashed = ticks_ms()
        elif flashed is not None and ticks_diff(ticks_ms(), flashed) > FLASH_MS:
            flashed = None
        pointing = pointing or a or b or flashed is not None
        image = ARROWS[(x > -600) + (x > -150) + (x >= 150) + (x >= 600)] if flashed is None else FLASH
        if pointing and image is not shown:
            display.show(image)  # one image returns at once
            shown = image

        # Counting from when the line was due keeps the rate the same on the slower V1.
        due = ticks_add(due, period_ms())
        wait = ticks_diff(due, ticks_ms())
        if wait > 0:
            sleep(wait)
        elif wait < -40:
            due = ticks_ms()
