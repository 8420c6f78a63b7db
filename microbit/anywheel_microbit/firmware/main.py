# The board starts here. choice.py, with ROLE and GROUP, is written when the hex is built.
import micropython

# Programs that probe serial ports send Ctrl-C, which would stop the board. So this comes first.
micropython.kbd_intr(-1)

choice = __import__("choice")
__import__(choice.ROLE).run(choice.GROUP)
