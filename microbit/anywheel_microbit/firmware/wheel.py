# The board as a wheel: upright, LEDs toward the driver, A on the left.
from utime import ticks_add, ticks_diff, ticks_ms

from microbit import Image, accelerometer, button_a, button_b, display, sleep

ARROWS = (Image.ARROW_W, Image.ARROW_NW, Image.ARROW_N, Image.ARROW_NE, Image.ARROW_E)


def turn(send, period_ms, arrow_at_once):
    # Calls send(line) for ever. Unless arrow_at_once, the LEDs are left alone until a button is pressed.
    pointing = arrow_at_once
    shown = None
    due = ticks_ms()
    while True:
        # The sensor gives the direction of gravity: x grows as the right side goes down, and z falls as
        # the top leans away from the driver. Its y is about 1 g in this pose, and says little.
        x, _, z = accelerometer.get_values()
        a, b = int(button_a.is_pressed()), int(button_b.is_pressed())
        send("%d,%d,%d,%d\n" % (x, b - a, -z, a & b))

        pointing = pointing or a or b
        arrow = ARROWS[(x > -600) + (x > -150) + (x >= 150) + (x >= 600)]
        if pointing and arrow is not shown:
            display.show(arrow)  # one image returns at once
            shown = arrow

        # Counting from when the line was due keeps the rate the same on the slower V1.
        due = ticks_add(due, period_ms())
        wait = ticks_diff(due, ticks_ms())
        if wait > 0:
            sleep(wait)
        elif wait < -40:
            due = ticks_ms()
