# Follows the line. Copy this file, change it, and run:  anywheel rover --program my_robot.py
from rover import floor, motors, wait

while True:
    far_left, left, right, far_right = floor()

    if far_left:
        motors(0.0, 0.8)
    elif far_right:
        motors(0.8, 0.0)
    elif left and right:
        motors(0.8, 0.8)
    elif left:
        motors(0.5, 0.8)
    elif right:
        motors(0.8, 0.5)
    # With no line in sight the motors stay as they were, so the robot keeps turning back to it.

    wait(0.02)
