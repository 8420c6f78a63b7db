"""One device's rumble, centring force and torque.

Each effect tells the device its own short length, and is renewed while it is wanted. So it ends even if the
hub freezes. That rules out autocentre, which has no length, and SDL_JoystickRumble, which asks for 65 s and
stops it later. Only a gamepad with no other way to vibrate gets the latter.
"""

from typing import Any

import sdl2

from anywheel_hub.gamepads.device import Force

_LASTS_MS = 200
_RENEW_S = 0.1
_SOONEST_S = 0.02  # some wheels queue updates that come faster, and then lag
_SHAKE = 0.2  # of a wheel's strength, for the hardest rumble
_SHAKE_PERIOD_MS = 40
_FULL = 0x7FFF
_PUSHES = sdl2.SDL_HAPTIC_CONSTANT | sdl2.SDL_HAPTIC_SPRING  # such a device can turn the hands
_NO_FORCE = Force()


class Motors:
    def __init__(self, joystick: Any, *, is_pad: bool) -> None:
        self._joystick, self._is_pad = joystick, is_pad
        self._force = _NO_FORCE
        self._sent_s = 0.0
        self._haptic: Any = None
        self._features: int | None = None
        self._effects: dict[int, int] = {}  # SDL's number for each kind that has been used
        self._playing: set[int] = set()
        self._side = 1

    def run(self, force: Force | None, now_s: float) -> None:
        force, before = force or _NO_FORCE, self._force
        if not (force or before):
            return
        is_steady = force == before and not force.rumble
        if now_s - self._sent_s < (_RENEW_S if is_steady else _SOONEST_S):
            return
        self._force, self._sent_s = force, now_s
        features = self._open()
        wanted = self._effects_for(force, features)
        for kind in self._playing - wanted.keys():
            sdl2.SDL_HapticStopEffect(self._haptic, self._effects[kind])
        self._playing = {kind for kind, effect in wanted.items() if self._play(kind, effect)}
        if self._is_pad and not features and (force.rumble or before.rumble):
            strength = round(force.rumble * 0xFFFF)
            sdl2.SDL_JoystickRumble(self._joystick, strength, strength, _LASTS_MS)

    def close(self) -> None:
        if self._haptic:
            sdl2.SDL_HapticClose(self._haptic)

    def _open(self) -> int:
        """Opens the force feedback, as late as possible, since that turns off a wheel's own spring."""
        if self._features is None:
            if sdl2.SDL_JoystickIsHaptic(self._joystick) == 1:
                if sdl2.SDL_NumHaptics() == 0:  # on a Linux with no udev, SDL looks only as it starts
                    sdl2.SDL_QuitSubSystem(sdl2.SDL_INIT_HAPTIC)
                    sdl2.SDL_InitSubSystem(sdl2.SDL_INIT_HAPTIC)
                self._haptic = sdl2.SDL_HapticOpenFromJoystick(self._joystick)
            self._features = sdl2.SDL_HapticQuery(self._haptic) if self._haptic else 0
        return self._features

    def _effects_for(self, force: Force, features: int) -> dict[int, Any]:
        effects, leftward = [], 0.0
        if force.torque is not None and features & sdl2.SDL_HAPTIC_CONSTANT:
            leftward = -force.torque
        elif force.centring and features & sdl2.SDL_HAPTIC_SPRING:
            effects.append(_spring(force.centring))
        else:  # the G29 and G27 have no spring on Linux, so it is worked out here
            leftward = force.centring * force.turn
        if force.rumble and features & sdl2.SDL_HAPTIC_LEFTRIGHT and not features & _PUSHES:
            effects.append(_two_motors(force.rumble))
        elif force.rumble and features & sdl2.SDL_HAPTIC_SINE:
            effects.append(_sine(force.rumble * _SHAKE))
        else:
            self._side = -self._side
            leftward += self._side * force.rumble * _SHAKE
        if leftward and features & sdl2.SDL_HAPTIC_CONSTANT:
            effects.append(_constant(max(-1.0, min(1.0, -leftward if force.inverted else leftward))))
        return {effect.type: effect for effect in effects}

    def _play(self, kind: int, effect: Any) -> bool:
        if kind in self._effects:
            sdl2.SDL_HapticUpdateEffect(self._haptic, self._effects[kind], effect)
        elif (number := sdl2.SDL_HapticNewEffect(self._haptic, effect)) >= 0:
            self._effects[kind] = number
        else:
            return False
        sdl2.SDL_HapticRunEffect(self._haptic, self._effects[kind], 1)
        return True


def _on_the_wheel(kind: int, member: str) -> tuple[Any, Any]:
    """An effect, and that member of its union."""
    effect = sdl2.SDL_HapticEffect()
    fields = getattr(effect, member)
    fields.type, fields.length, fields.direction.type = kind, _LASTS_MS, sdl2.SDL_HAPTIC_STEERING_AXIS
    return effect, fields


def _spring(strength: float) -> Any:
    effect, spring = _on_the_wheel(sdl2.SDL_HAPTIC_SPRING, "condition")
    spring.left_sat[0] = spring.right_sat[0] = round(strength * 0xFFFF)
    spring.left_coeff[0] = spring.right_coeff[0] = round(strength * _FULL)
    return effect


def _constant(leftward: float) -> Any:
    """SDL names where a force comes from. On Linux the steering axis is 0x4000, which pushes left."""
    effect, constant = _on_the_wheel(sdl2.SDL_HAPTIC_CONSTANT, "constant")
    constant.level = round(leftward * _FULL)
    return effect


def _sine(strength: float) -> Any:
    effect, sine = _on_the_wheel(sdl2.SDL_HAPTIC_SINE, "periodic")
    sine.period, sine.magnitude = _SHAKE_PERIOD_MS, round(strength * _FULL)
    return effect


def _two_motors(strength: float) -> Any:
    effect = sdl2.SDL_HapticEffect()
    motors = effect.leftright
    motors.type, motors.length = sdl2.SDL_HAPTIC_LEFTRIGHT, _LASTS_MS
    motors.large_magnitude = motors.small_magnitude = round(strength * _FULL)
    return effect
