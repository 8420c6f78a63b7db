"""The report's words and numbers in the reader's language. The tables of values stay in English."""

import re
import tomllib
from functools import cache
from pathlib import Path

from markupsafe import Markup

from anywheel_study.measures.catalogue import Measure
from anywheel_study.phrases import say

_SMALLEST_P = 0.001


@cache
def read_table(name: str) -> dict[str, str]:
    return tomllib.loads(Path(__file__).with_name(name).read_text("utf-8"))


def phrase(key: str, /, **values: object) -> Markup:
    """A phrase may hold markup. The values that fill it are escaped."""
    return Markup(say.texts[f"report.{key}"]).format(**values)


def counted(key: str, n: int, /, **values: object) -> Markup:
    return phrase(f"{key}.{'one' if n == 1 else 'many'}", n=n, **values)


def translated(english: str) -> str:
    """A measure's title, unit or note. A lab's own stays as it was written."""
    if say.language == "en":
        return english
    figures = re.findall(r"\d+", english)
    known = read_table(f"measures.{say.language}.toml").get(re.sub(r"\d+", "{}", english))
    return known.format(*figures) if known else english


def in_sentence(measure: Measure) -> str:
    title = translated(measure.title)
    return title if title[:2].isupper() else title[:1].lower() + title[1:]


def task_title(task: str) -> str:
    """A label is its own title."""
    return say.get(f"report.task.{task}", task)


def decimal(text: str) -> str:
    return text.replace(".", say("report.decimal_mark")).replace("-", "\N{MINUS SIGN}")


def number(value: float | None, decimals: int | None = None) -> str:
    """With no `decimals`, it has as few as it needs."""
    if value is None:
        return "\N{EN DASH}"
    return decimal(f"{value:g}" if decimals is None else f"{value:z.{decimals}f}")


def degrees_of_freedom(df: float) -> str:
    return number(round(df, 2))


def p_value(p: float) -> str:
    return f"<\N{NO-BREAK SPACE}{number(_SMALLEST_P)}" if p < _SMALLEST_P else number(p, 3)
