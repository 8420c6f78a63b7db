"""Numbers that every part of the physics shares."""

import math
from typing import Final

STEP_HZ: Final = 360
STEP_S: Final = 1.0 / STEP_HZ
GRAVITY_MPS2: Final = 9.81
AIR_KG_M3: Final = 1.2
RPM_PER_RAD_S: Final = 60.0 / math.tau
