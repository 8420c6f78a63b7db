"""One device's rumble and centring spring.

Each effect is short and is renewed while it is wanted, so it ends even if the hub freezes.
"""

from typing import Any

import sdl2

from anywheel_hub.gamepads.device import Force

_LASTS_MS = 250
_RENEW_S = 0.1
_SOONEST_S = 0.02  # some wheels queue updates that come faster, and then lag
_NO_FORCE = Force()


class Motors:
    def __init__(self, joystick: Any) -> None:
        self._joystick = joystick
        self._force = _NO_FORCE
        self._sent_s = 0.0
        self._has_looked = False
        self._haptic: Any = None
        self._spring = -1

    def run(self, force: Force | None, now_s: float) -> None:
        force, before = force or _NO_FORCE, self._force
        if force == before == _NO_FORCE:
            return
        if now_s - self._sent_s < (_RENEW_S if force == before else _SOONEST_S):
            return
        self._force, self._sent_s = force, now_s
        if force.rumble or before.rumble:
            strength = round(force.rumble * 0xFFFF)
            sdl2.SDL_JoystickRumble(self._joystick, strength, strength, _LASTS_MS)
        if force.centring or before.centring:
            self._centre(force.centring)

    def close(self) -> None:
        if self._haptic:
            sdl2.SDL_HapticClose(self._haptic)

    def _centre(self, strength: float) -> None:
        if not self._has_looked:  # not before it is needed: opening turns off the wheel's own spring
            self._has_looked = True
            if sdl2.SDL_JoystickIsHaptic(self._joystick) == 1:
                self._haptic = sdl2.SDL_HapticOpenFromJoystick(self._joystick)
            if self._haptic and sdl2.SDL_HapticQuery(self._haptic) & sdl2.SDL_HAPTIC_SPRING:
                self._spring = sdl2.SDL_HapticNewEffect(self._haptic, _spring(0.0))
        if self._spring < 0:
            return
        if strength:
            sdl2.SDL_HapticUpdateEffect(self._haptic, self._spring, _spring(strength))
            sdl2.SDL_HapticRunEffect(self._haptic, self._spring, 1)
        else:
            sdl2.SDL_HapticStopEffect(self._haptic, self._spring)


def _spring(strength: float) -> Any:
    effect = sdl2.SDL_HapticEffect()
    spring = effect.condition
    spring.type = sdl2.SDL_HAPTIC_SPRING
    spring.direction.type = sdl2.SDL_HAPTIC_STEERING_AXIS
    spring.length = _LASTS_MS
    spring.left_sat[0] = spring.right_sat[0] = round(strength * 0xFFFF)
    spring.left_coeff[0] = spring.right_coeff[0] = round(strength * 0x7FFF)
    return effect
