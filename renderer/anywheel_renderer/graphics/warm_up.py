"""Draws once, unseen, with every shader that a scene has made.

Drivers finish compiling a shader at its first draw, for the blending and the vertex layout of that draw.
On software GL that takes a tenth of a second, which would otherwise fall on the first spark or pedestrian.
"""

from typing import Literal

import moderngl

Pass = Literal["shadow", "opaque", "blended"]

_PASSES: dict[str, Pass] = {
    **dict.fromkeys(("caster", "CASTER"), "shadow"),
    **dict.fromkeys(("facade", "land", "matte", "model", "paving", "person", "vehicle", "water"), "opaque"),
    **dict.fromkeys(("GLASS", "glow", "overlay", "particles", "person_shade", "rain"), "blended"),
    **dict.fromkeys(("signal_lamp", "stars", "vehicle_halos", "vehicle_shade"), "blended"),
}
"""By a shader's name, unless one of its switches is here."""


class WarmUp:
    def __init__(self, context: moderngl.Context) -> None:
        self._context = context
        self._passes: dict[int, Pass] = {}
        self._noted: set[tuple[int, str]] = set()
        self._waiting: dict[Pass, list[moderngl.VertexArray]] = {}

    def note_program(self, program: moderngl.Program, name: str, *switches: str) -> None:
        known = [_PASSES[word] for word in (name, *switches) if word in _PASSES]
        if known and "PICTURE" not in switches:  # which is compiled for its texture too
            self._passes[program.glo] = known[-1]

    def note_array(self, array: moderngl.VertexArray, layout: str = "") -> moderngl.VertexArray:
        """A program's first array of a layout stands for all its others."""
        program = array.program.glo
        if program in self._passes and (program, layout) not in self._noted:
            self._noted.add((program, layout))
            self._waiting.setdefault(self._passes[program], []).append(array)
        return array

    def draw(self, found: Pass) -> None:
        """Call it while GL is set up for that pass."""
        if arrays := self._waiting.pop(found, None):
            framebuffer = self._context.fbo
            scissor, framebuffer.scissor = framebuffer.scissor, (0, 0, 0, 0)
            for array in arrays:
                array.render(moderngl.TRIANGLES, 3, 0, 1)
            framebuffer.scissor = scissor
