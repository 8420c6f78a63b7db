"""Where the sun stands. Worlds bake their shade with it and the shaders light with it."""

import numpy as np

from anywheel_renderer.geometry.arrays import unit

TO_SUN = unit(np.array([-0.50, -0.58, 0.66]))
