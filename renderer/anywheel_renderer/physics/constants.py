"""Numbers that every part of the physics shares."""

import math

STEP_HZ = 360
STEP_S = 1.0 / STEP_HZ
GRAVITY_MPS2 = 9.81
AIR_KG_M3 = 1.2
RPM_PER_RAD_S = 60.0 / math.tau
