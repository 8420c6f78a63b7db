"""Draws the board and the ball. The wood is painted once, so a frame costs two rectangles."""

import math
from collections.abc import Sequence

import moderngl
import numpy as np

from anywheel_renderer.geometry.transforms import pose_matrix, rotation
from anywheel_renderer.graphics.gpu import Gpu, set_uniform
from anywheel_renderer.graphics.hud import GOOD
from anywheel_renderer.scenes.ball.boards import HALF_SIZE_M, HOLE_RADIUS_M, Board
from anywheel_renderer.scenes.ball.game import DROP_S, Labyrinth, Phase
from anywheel_renderer.scenes.ball.layout import Layout
from anywheel_renderer.scenes.ball.rolling import BALL_RADIUS_M, WALL_HALF_M, Ball, Point
from anywheel_renderer.shell.scene import Frame

_EXTENT_M = (HALF_SIZE_M[0] + 0.21, HALF_SIZE_M[1] + 0.21)  # with the frame and its shadow
_TEXELS_STEP = 384  # so that dragging the window's edge seldom repaints
_MOST_TEXELS = 3072
_LEAN_PER_G = 0.045
_MOST_LEAN_G = 0.5
_ARRIVE_S = 0.25
_CUP_DEPTH = 0.3  # the goal is shallow, and keeps the ball in sight


def _padded(values: Sequence[object], floats: int) -> bytes:
    """The bytes of a uniform array that has room for this many floats."""
    return np.array(values, "f4").tobytes().ljust(4 * floats, b"\0")


class Table:
    def __init__(self, gpu: Gpu, game: Labyrinth) -> None:
        self._gpu, self._game = gpu, game
        self._painter = gpu.square_array(gpu.program("labyrinth_wood"))
        self._board = gpu.square_array(gpu.program("labyrinth"))
        self._ball = gpu.square_array(gpu.program("labyrinth", "BALL"))
        self._painted: dict[tuple[str, int], moderngl.Texture] = {}
        self._spin = rotation("z", 0.6) @ rotation("y", 0.45) @ rotation("x", 0.9)
        self._rolled: tuple[Ball, Point] = (game.ball, game.before)

    def draw(self, frame: Frame, layout: Layout) -> None:
        game, hud, (x, y), scale = self._game, frame.hud, layout.middle, layout.points_per_m
        wood = self._wood(game.board, 2 * _EXTENT_M[0] * scale * frame.target.size[0] / hud.width)
        share = _LEAN_PER_G / max(math.hypot(*game.level.tilt) / _MOST_LEAN_G, 1.0)
        lean = (game.level.tilt[0] * share, game.level.tilt[1] * share)
        to_screen = (
            2 * x / hud.width - 1,
            1 - 2 * y / hud.height,
            2 * scale / hud.width,
            2 * scale / hud.height,
        )
        for array in (self._board, self._ball):
            set_uniform(array.program, "to_screen", to_screen)
            set_uniform(array.program, "lean", lean)
        frame.target.begin()
        self._gpu.context.enable_only(moderngl.NOTHING)
        wood.use(0)
        set_uniform(self._board.program, "area", (0.0, 0.0, *_EXTENT_M))
        self._gpu.draw(self._board, 6)
        for right, forward in game.board.checkpoints[1 : game.checkpoint + 1]:
            near = scale / (1 + right * lean[0] + forward * lean[1])
            hud.dot(x + right * near, y - forward * near, 0.04 * near, (24, 96, 52, 255))
            hud.dot(x + right * near, y - forward * near, 0.033 * near, GOOD)
        hud.flush()
        self._draw_ball(frame.between)

    def _draw_ball(self, between: float) -> None:
        game, (x, y) = self._game, self._game.before
        x, y = x + (game.ball.x - x) * between, y + (game.ball.y - y) * between
        sunk, arrived = 0.0, min(game.phase_s / _ARRIVE_S, 1.0)
        if game.phase in (Phase.FALLING, Phase.FINISHED):
            done, arrived = min(game.phase_s / DROP_S, 1.0), 1.0
            # It rattles round the rim on its way down.
            left, turn = math.exp(-6 * done), 5 * done
            dx, dy = (x - game.hole[0]) * left, (y - game.hole[1]) * left
            x = game.hole[0] + dx * math.cos(turn) - dy * math.sin(turn)
            y = game.hole[1] + dx * math.sin(turn) + dy * math.cos(turn)
            sunk = done**1.5 * (_CUP_DEPTH if game.phase is Phase.FINISHED else 1.0)
        self._turn_to((x, y))
        radius = BALL_RADIUS_M * (1 - 0.5 * sunk) * (1 + 0.6 * (1 - arrived) ** 2)
        program = self._ball.program
        set_uniform(program, "area", (x, y, 1.8 * radius, 1.8 * radius))
        set_uniform(program, "to_ball", self._spin[:3, :3].astype("f4").tobytes())
        set_uniform(program, "hole", (*game.hole, HOLE_RADIUS_M, sunk))
        set_uniform(program, "radius_opacity", (radius, min(0.4 + arrived, 5 * (1 - sunk), 1.0)))
        self._gpu.context.enable_only(moderngl.BLEND)
        self._gpu.draw(self._ball, 6)

    def _turn_to(self, place: Point) -> None:
        """Roll without slipping from where the same ball was last drawn."""
        ball, (x, y) = self._rolled
        dx, dy = place[0] - x, place[1] - y
        if ball is self._game.ball and (moved := math.hypot(dx, dy)):
            half = moved / BALL_RADIUS_M / 2
            axis = math.sin(half) / moved
            self._spin = pose_matrix((0, 0, 0), (math.cos(half), -dy * axis, dx * axis, 0.0)) @ self._spin
        self._rolled = (self._game.ball, place)

    def _wood(self, board: Board, width_px: float) -> moderngl.Texture:
        """It may leave another framebuffer in use."""
        width = min(math.ceil(width_px * 1.25 / _TEXELS_STEP) * _TEXELS_STEP, _MOST_TEXELS)
        if (board.name, width) not in self._painted:
            self._painted = {(board.name, width): self._paint(board, width)}
            self._gpu.context.gc()
        return self._painted[board.name, width]

    def _paint(self, board: Board, width: int) -> moderngl.Texture:
        context = self._gpu.context
        texture = context.texture((width, round(width * _EXTENT_M[1] / _EXTENT_M[0])), 4)
        texture.repeat_x = texture.repeat_y = False
        uniforms = {
            "extent": _EXTENT_M,
            "half_size": HALF_SIZE_M,
            "sizes": (WALL_HALF_M, HOLE_RADIUS_M, 2 * _EXTENT_M[0] / width),
            "counts": (len(board.walls), len(board.holes), len(board.route), len(board.checkpoints)),
            "walls": _padded(board.walls, 48 * 4),
            "holes": _padded(board.holes, 24 * 2),
            "route": _padded(board.route, 24 * 2),
            "checkpoints": _padded(board.checkpoints, 8 * 2),
        }
        for name, value in uniforms.items():
            set_uniform(self._painter.program, name, value)
        self._gpu.use(context.framebuffer(texture))
        context.enable_only(moderngl.NOTHING)
        self._gpu.draw(self._painter, 6)
        return texture
