"""Reads numbers as people and their programs write them."""

import math


def parse_number(text: str) -> float | None:
    """With a decimal point or a decimal comma. None for anything else, and for NaN and the infinities."""
    try:
        value = float(text.replace(",", ".").replace("\N{MINUS SIGN}", "-"))
    except ValueError:
        return None
    return value if math.isfinite(value) and "_" not in text else None
