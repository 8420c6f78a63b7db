"""Times as minutes and seconds."""


def clock_text(seconds: float, decimals: int = 0) -> str:
    """Such as 1:05 or 1:05.20. It rounds before it splits, so that 59.999 is never 0:60.00."""
    ticks_a_second = 10**decimals
    minutes, ticks = divmod(round(seconds * ticks_a_second), 60 * ticks_a_second)
    width = 3 + decimals if decimals else 2
    return f"{minutes}:{ticks / ticks_a_second:0{width}.{decimals}f}"


def stopwatch_text(seconds: float | None) -> str:
    """To the hundredth, or a dash while there is no time."""
    return "\u2013" if seconds is None else clock_text(seconds, 2)


def lap_time(seconds: float) -> str:
    """A hundredth counts only once it is whole."""
    return clock_text(int(seconds * 100) / 100, 2)
