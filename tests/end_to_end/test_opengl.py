"""Every scene in a real window, with OpenGL's errors fatal, in both kinds of context that drivers give."""

import ctypes
import json
import re
import sys
from contextlib import closing
from pathlib import Path

import moderngl
import numpy as np
import pytest
from PIL import Image

import anywheel_renderer
from anywheel_protocol import UserError
from anywheel_renderer.graphics.fences import gl_function
from anywheel_renderer.graphics.gpu import Gpu
from anywheel_renderer.graphics.mipmaps import add_mipmaps
from anywheel_renderer.graphics.quality import QUALITIES
from anywheel_renderer.scenes import SCENES
from anywheel_renderer.shell.display import Offscreen
from tests.rigs.availability import require, require_opengl
from tests.rigs.desktop import Desktop
from tests.rigs.processes import Hub
from tests.rigs.simulator import run_anywheel

RENDERER = Path(anywheel_renderer.__file__).parent
# Windows gives the second. The first also has to fall back from the version that the window asks for first.
CONTEXTS = {"Core": ("3.3", "low"), "Compatibility": ("4.5COMPAT", "high")}


@pytest.fixture(scope="module")
def stage():
    require(sys.platform == "linux", "Mesa")
    with Desktop() as desktop, Hub() as hub:
        yield desktop, hub


@pytest.mark.parametrize("profile", CONTEXTS)
@pytest.mark.parametrize("scene", SCENES)
def test_a_scene_draws_with_no_error(tmp_path, stage, scene, profile):
    (desktop, hub), (version, quality) = stage, CONTEXTS[profile]
    options = ["--hub", hub.address, "--check-gl", "--size", "240x135", "--quality", quality, "--no-sound"]
    options += ["--seconds", 0.5, "--frame-rate", 6, "--screenshot", "a.png", "--stats", "a.json"]
    options += ["--camera", "cockpit"] * (scene == "drive")
    done = run_anywheel(tmp_path, scene, *options, env=desktop.env | {"MESA_GL_VERSION_OVERRIDE": version})
    assert (done.returncode, done.stderr) == (0, "")
    assert f"({profile} Profile)" in json.loads((tmp_path / "a.json").read_text())["gl_version"]
    with Image.open(tmp_path / "a.png") as picture:
        assert picture.getcolors(200) is None


@pytest.fixture
def gpu():
    require_opengl()
    with closing(Offscreen(None)) as display:
        yield Gpu(display.context, QUALITIES["low"], check_gl=True)


def test_our_error_is_fatal_and_a_runtimes_is_not(gpu):
    with gpu.errors.not_ours():
        gpu.context.enable_direct(0xDEAD)
    gpu.errors.check()
    gpu.context.enable_direct(0xDEAD)
    with pytest.raises(UserError, match="GL_INVALID_ENUM"):
        gpu.errors.check()


@pytest.mark.parametrize("size", [(1, 1), (2, 2), (5, 1), (64, 64)])
def test_a_texture_of_any_size_gets_its_mipmaps(gpu, size):
    texture = gpu.context.texture(size, 1, b"\xc8" * (size[0] * size[1]))
    gpu.fences.build_mipmaps(texture, 4)
    gpu.errors.check()
    assert set(texture.read(level=min(4, max(size).bit_length() - 1))) == {200}


@pytest.mark.parametrize("channels", [1, 2, 3])
@pytest.mark.parametrize("size", [(1, 1), (5, 1), (1, 6), (7, 10), (64, 64)])
def test_an_uploaded_pictures_levels_are_its_means(gpu, size, channels):
    width, height = size
    pixels = np.random.default_rng(1).integers(0, 256, (height, width, channels), np.uint8)
    texture = gpu.context.texture(size, channels, pixels.tobytes())
    add_mipmaps(gpu, texture, 4)
    gpu.errors.check()
    level = min(1, max(size).bit_length() - 1)
    found = np.zeros((max(height // 2, 1), max(width // 2, 1), 4), np.uint8)
    read = gl_function(gpu.context, "glGetTexImage", None, *[ctypes.c_int] * 4, ctypes.c_void_p)
    read(0x0DE1, level, 0x1908, 0x1401, found.ctypes.data)  # as RGBA bytes
    for row, column in np.ndindex(found.shape[:2]):
        block = pixels[2 * row : 2 * row + 2, 2 * column : 2 * column + 2]
        assert found[row, column, :channels] == pytest.approx(block.mean(axis=(0, 1)), abs=0.5)


@pytest.mark.parametrize("name", ["vignette", "labyrinth", "labyrinth_wood"])
def test_a_square_is_drawn_from_attribute_zero(gpu, name):
    attribute = gpu.square_array(gpu.program(name)).program["square_corner"]
    assert isinstance(attribute, moderngl.Attribute) and attribute.location == 0


def test_no_draw_lacks_an_attribute():
    empty = re.compile(r"vertex_array\(.*\[\]")
    assert [path.name for path in RENDERER.rglob("*.py") if empty.search(path.read_text("utf-8"))] == []


def test_no_shader_asks_for_what_glsl_leaves_undefined():
    """Mesa gives the expected picture all the same, so only reading finds these."""
    text = "".join(path.read_text("utf-8") for path in RENDERER.rglob("*.glsl"))
    edges = re.findall(r"smoothstep\((-?[\d.]+), (-?[\d.]+),", text)
    assert len(edges) > 10 and [pair for pair in edges if float(pair[0]) >= float(pair[1])] == []
    bases = re.findall(r"\bpow\((\w*)", text)
    assert [base for base in bases if base != "max" and not re.search(rf"float {base} = max\(", text)] == []
