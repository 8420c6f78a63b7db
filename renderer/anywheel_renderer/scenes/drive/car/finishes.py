"""What the car is made of. `model.glsl` says what the numbers mean."""

from anywheel_renderer.geometry.mesh import Mesh
from anywheel_renderer.geometry.surfaces import Finish

PAINT = Finish("#ffffff00", (0.9, 0, 0))
SHUT_LINE = Finish("#58585800", (0.2, 0, 0))
GLASS = Finish("#101c2a80", (1.0, 0, 0))
GLOSS_BLACK = Finish("#191b21", (0.6, 0, 0))
CARBON = Finish("#2b2e35", (0.25, 0, 0))
HOLLOW = Finish("#0d0e11")
RUBBER = Finish("#2a2b30", (0.08, 0, 0))
ALLOY = Finish("#e4e8ee", (0.7, 0.15, 0))
STEEL = Finish("#5c6068", (0.3, 0, 0))
PLATE = Finish("#f2f0e6", (0.1, 0.3, 0))
HEAD_LAMP = Finish("#f2f8ff", (0.5, 1, 0))
TAIL_LAMP = Finish("#740a10", (0.2, 1, 0))
TAIL_LAMP_CORE = Finish("#bc302a", (0, 1, 0))
REVERSING_LAMP = Finish("#858b94", (0.5, 1, 0))

LEATHER = Finish("#c4966c", (0.1, 0, 0))
SUEDE = Finish("#474c59")
FASCIA = Finish("#535a69", (0.05, 0, 0))
GRIP = Finish("#30333b", (0.2, 0, 0))
LINING = Finish("#c9c7c4")
CARPET = Finish("#41444d")
SATIN = Finish("#c3c9d2", (0.4, 0.15, 0))
DISPLAY = Finish("#0e1118", (0, 1, 0))
MARKING = Finish("#eef2f6", (0, 1, 0))
WARNING = Finish("#ff4a2e", (0, 1, 0))
MARKER = Finish("#ffc933", (0, 0.6, 0))


def sheltered(mesh: Mesh) -> Mesh:
    """The same mesh, lit as if under the roof."""
    vertices = mesh.vertices.copy()
    vertices["params"][..., 2] = 1
    return Mesh(vertices)
