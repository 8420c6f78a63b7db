"""The smaller levels of an uploaded picture.

Software GL compiles a shader to make them, for each kind of pixel, which adds a tenth to every start. So
there Pillow makes them instead.
"""

from ctypes import c_char_p, c_int

import moderngl
import numpy as np
from PIL import Image

from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.graphics.fences import gl_function, is_llvmpipe
from anywheel_renderer.graphics.gpu import Gpu

_TEXTURE_2D, _MAX_LEVEL, _BYTE = 0x0DE1, 0x813D, 0x1401
_FORMATS = {1: (0x8229, 0x1903, "L"), 2: (0x822B, 0x8227, "LA"), 3: (0x8051, 0x1907, "RGB")}
"""By the number of channels: GL's names for a texture of bytes and for its pixels, and Pillow's."""


def add_mipmaps(gpu: Gpu, texture: moderngl.Texture, levels: int, pixels: Array | None = None) -> None:
    """Give the texture's `pixels` if they are at hand, which saves reading them back."""
    if not is_llvmpipe(gpu.context):
        gpu.fences.build_mipmaps(texture, levels)
        return
    upload = gl_function(gpu.context, "glTexImage2D", None, *[c_int] * 8, c_char_p)
    stored, given, mode = _FORMATS[texture.components]
    levels = min(levels, max(texture.size).bit_length() - 1)  # the last is one texel
    gpu.fences.end_pass()
    data = texture.read() if pixels is None else np.ascontiguousarray(pixels)
    image = Image.frombuffer(mode, texture.size, data, "raw", mode, 0, 1)
    texture.use(0)
    for level in range(1, levels + 1):
        image = _halved(image)
        upload(_TEXTURE_2D, level, stored, *image.size, 0, given, _BYTE, image.tobytes())
    gl_function(gpu.context, "glTexParameteri", None, c_int, c_int, c_int)(_TEXTURE_2D, _MAX_LEVEL, levels)
    texture.filter = (moderngl.LINEAR_MIPMAP_LINEAR, moderngl.LINEAR)


def _halved(image: Image.Image) -> Image.Image:
    """An odd last row or column is dropped, unless it is the only one."""
    if image.mode == "LA":  # our second channel is no alpha, which Pillow would weigh the first by
        return Image.merge("LA", [_halved(channel) for channel in image.split()])
    width, height = image.size
    return image.reduce(2, (0, 0, width - width % 2 or 1, height - height % 2 or 1))
