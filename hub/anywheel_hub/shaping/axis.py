"""The response of one axis."""


def shape_axis(value: float, dead_zone: float = 0.0, curve: float = 1.0) -> float:
    """Clamps to ±1, removes the dead zone without a step, then raises what is left to the power `curve`."""
    size = abs(value)
    if not size > dead_zone:  # NaN too
        return 0.0
    size = 1.0 if size >= 1.0 else (size - dead_zone) / (1.0 - dead_zone)
    if curve != 1.0:
        size **= curve
    return size if value > 0.0 else -size


def direction(value: float, previous: int, on: float, off: float) -> int:
    """An axis as two buttons: -1, 0 or 1, with hysteresis. An `on` of 0 switches them off."""
    if abs(value) >= on > 0.0:
        return 1 if value > 0.0 else -1
    return previous if value * previous > off else 0


def travel(value: float, start: float, end: float) -> float:
    """How far `value` is on the way from `start` to `end`, from 0 to 1. The way may run downward."""
    return max(0.0, min(1.0, (value - start) / (end - start)))
