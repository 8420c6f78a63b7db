"""The OpenGL context, its shader programs, and the count of what a frame asks of it."""

import re
import struct
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Any

import moderngl

from anywheel_renderer.graphics.fences import Fences
from anywheel_renderer.graphics.gl_errors import GlErrors
from anywheel_renderer.graphics.quality import Quality
from anywheel_renderer.graphics.warm_up import WarmUp

_SHADERS = Path(__file__).with_name("shaders")
TEXTURE_UNITS = {"picture": 0, "baked_shade": 1, "shadow_map": 2, "tunnel_map": 3, "near_shade": 4}
UNIFORM_BLOCKS = {"View": 0, "Weather": 1}
_MESH_ATTRIBUTES = (("3f", 12, "position"), ("3f", 12, "normal"), ("4f1", 4, "colour"), ("3f", 12, "params"))
_SQUARE = struct.pack("12f", -1, -1, 1, -1, -1, 1, 1, 1, -1, 1, 1, -1)

# Windows counts a thread's time in steps of 15.6 ms, which is longer than a frame.
thread_seconds = time.perf_counter if sys.platform == "win32" else time.thread_time

Call = tuple[moderngl.VertexArray, int, int, int]
"""What to draw from, how many vertices, from which, and how many instances."""
Setting = tuple[Callable[[Any], object], object]
"""A GL call that comes before a draw, and its argument."""
Draw = tuple[Sequence[Setting], moderngl.VertexArray, int, int]
"""What to set, what to draw from, how many vertices, and how many instances."""


class Calls:
    """Calls that may be made on many frames, and are counted once."""

    def __init__(self, calls: Iterable[Call] = ()) -> None:
        self.each = list(calls)
        self.triangles = sum([vertices * instances for _, vertices, _, instances in self.each]) // 3


class Stopwatch:
    """Adds up this thread's CPU time inside `with` blocks."""

    def __init__(self) -> None:
        self._seconds = 0.0

    def __enter__(self) -> None:
        self._seconds -= thread_seconds()

    def __exit__(self, *error: object) -> None:
        self._seconds += thread_seconds()

    def take(self) -> float:
        seconds, self._seconds = self._seconds, 0.0
        return seconds


def _source(name: str) -> str:
    text = (_SHADERS / name).read_text(encoding="utf-8")
    return re.sub(r'#include "(.+)"', lambda match: _source(match[1]), text)


class Gpu:
    def __init__(self, context: moderngl.Context, quality: Quality, *, check_gl: bool = False) -> None:
        self.context, self.quality = context, quality
        self.in_gl = Stopwatch()
        self.fences = Fences(context)
        self.errors = GlErrors(context, fatal=check_gl)
        self.draw_calls = self.triangles = 0
        self.switches: tuple[str, ...] = ()
        """Macros for every program from now on. An `Atmosphere` sets them."""
        self.detail = 1.0
        """The share of the quality's reach at which scenery is drawn just now."""
        self.view_pass: Callable[[], AbstractContextManager[None]] = nullcontext
        """Each 3D view is drawn inside it, so that an `Upscaler` can step in."""
        self.warm_up = WarmUp(context)
        self._programs: dict[tuple[str, ...], moderngl.Program] = {}
        context.gc_mode = "context_gc"
        # Blending leaves alpha alone, so that every picture stays opaque.
        context.blend_func = (moderngl.SRC_ALPHA, moderngl.ONE_MINUS_SRC_ALPHA, moderngl.ZERO, moderngl.ONE)  # type: ignore[assignment]

    def program(self, name: str, *switches: str) -> moderngl.Program:
        """Compile `shaders/NAME.glsl`, which holds both stages, with some macros defined.

        RICH is defined above the lowest quality, for work at every pixel that software GL cannot afford.
        """
        switches += self.switches
        key = (name, *switches)
        if key not in self._programs:
            macros = [*switches, "RICH"] if self.quality.shadow_px else list(switches)
            head = "#version 330 core\n" + "".join(f"#define {macro}\n" for macro in macros)
            body = _source(f"{name}.glsl")
            program = self.context.program(
                vertex_shader=f"{head}#define VERTEX\n#define between out\n{body}",
                fragment_shader=f"{head}#define between in\n{body}",
            )
            for sampler, unit in TEXTURE_UNITS.items():
                set_uniform(program, sampler, unit)
            for block_name, binding in UNIFORM_BLOCKS.items():
                if isinstance(block := program.get(block_name, None), moderngl.UniformBlock):
                    block.binding = binding
            self._programs[key] = program
            self.warm_up.note_program(program, *key)
        return self._programs[key]

    def mesh_array(
        self,
        program: moderngl.Program,
        vertices: moderngl.Buffer,
        *,
        indices: moderngl.Buffer | None = None,
        instances: moderngl.Buffer | None = None,
        parts: moderngl.Buffer | None = None,
    ) -> moderngl.VertexArray:
        """Bind a buffer of `geometry.mesh.VERTEX` to a program, skipping what the program does not read."""
        used = [name for _, _, name in _MESH_ATTRIBUTES if program.get(name, None) is not None]
        layout = " ".join(form if name in used else f"{size}x" for form, size, name in _MESH_ATTRIBUTES)
        content = [(vertices, layout, *used)]
        if instances is not None:
            content.append((instances, "3f 4f 2f/i", "place", "turn", "size_tint"))
        if parts is not None:
            content.append((parts, "f", "part"))
        return self.warm_up.note_array(self.context.vertex_array(program, content, indices, 4))

    def square_array(self, program: moderngl.Program, *instances: tuple[object, ...]) -> moderngl.VertexArray:
        """Six vertices, whose `square_corner` runs from -1 to 1. `instances` are further buffers.

        A compatibility context, which Windows gives us, may skip a draw that has no attribute.
        """
        content = [(self.context.buffer(_SQUARE), "2f", "square_corner"), *instances]
        return self.warm_up.note_array(self.context.vertex_array(program, content))

    def use(self, framebuffer: moderngl.Framebuffer) -> None:
        if self.context.fbo is not framebuffer:
            self.fences.end_pass()
        framebuffer.use()

    def draw(self, array: moderngl.VertexArray, vertices: int, instances: int = 1) -> None:
        self.draw_calls += 1
        self.triangles += vertices // 3 * instances
        with self.in_gl:
            array.render(moderngl.TRIANGLES, vertices, 0, instances)

    def draw_each(self, draws: Sequence[Draw]) -> None:
        """They are worked out beforehand, because a driver leaves the processor's caches cold for Python."""
        if not draws:
            return
        self.draw_calls += len(draws)
        self.triangles += sum([vertices * instances for _, _, vertices, instances in draws]) // 3
        with self.in_gl:
            for settings, array, vertices, instances in draws:
                for call, argument in settings:
                    call(argument)
                array.render(moderngl.TRIANGLES, vertices, 0, instances)

    def draw_all(self, calls: Calls) -> None:
        """They share one reading of the clock, which costs more than a draw call does."""
        self.draw_calls += len(calls.each)
        self.triangles += calls.triangles
        with self.in_gl:
            for array, vertices, first, instances in calls.each:
                array.render(moderngl.TRIANGLES, vertices, first, instances)

    def start_filling(self) -> None:
        """Let llvmpipe's threads fill in what was drawn so far, while this one works out the next corners.

        They would wait for the end of the frame. Each call makes them read the picture from memory again.
        """
        with self.in_gl:
            self.fences.end_pass()

    def refill(self, buffer: moderngl.Buffer, data: bytes) -> None:
        with self.in_gl:
            refill(buffer, data)


def refill(buffer: moderngl.Buffer, data: bytes) -> None:
    """Replace a buffer's content without waiting for the draws that still read the old one."""
    buffer.orphan(max(len(data), 64))
    buffer.write(data)


def uniform_writer(program: moderngl.Program, name: str) -> Callable[[bytes], None]:
    """For a `Setting`."""
    uniform = program[name]
    assert isinstance(uniform, moderngl.Uniform)
    return uniform.write


def set_uniform(program: moderngl.Program, name: str, value: object) -> None:
    """Set a uniform from a value or raw bytes, unless this variant of the program has no use for it."""
    uniform = program.get(name, None)
    if isinstance(uniform, moderngl.Uniform):
        if isinstance(value, bytes):
            uniform.write(value)
        else:
            uniform.value = value
