"""A day's results as a spreadsheet."""

import csv
import io
import math
from datetime import datetime

from anywheel_hub.results import Result, ranking
from anywheel_plumbing.text import spreadsheet_safe
from anywheel_protocol import KINDS

_COLUMNS = (
    "contest",
    "rank",
    "name",
    "short_name",
    "controller",
    "marks",
    "seconds",
    "round",
    "place",
    "time",
)


def results_csv(results: tuple[Result, ...]) -> bytes:
    """One row for each result, the fastest first. Only a player's best has a rank. Excel needs the BOM."""
    contests = dict.fromkeys(each.contest for each in results)
    ranks = {each: rank for name in contests for rank, each in enumerate(ranking(results, name), 1)}
    rounds = dict.fromkeys(each.round for each in results if each.round and not each.final)
    of_the_day = {number: count for count, number in enumerate(rounds, 1)}
    text = io.StringIO()
    table = csv.writer(text)
    table.writerow(_COLUMNS)
    for each in sorted(results, key=lambda it: (it.contest, math.inf if it.seconds is None else it.seconds)):
        words = (each.name, each.short_name, KINDS.get(each.kind, each.kind.title()), " ".join(each.marks))
        table.writerow(
            [
                _as_text(each.contest),
                ranks.get(each),
                *map(_as_text, words),
                None if each.seconds is None else f"{each.seconds:.3f}",
                "final" if each.final else of_the_day.get(each.round),
                each.place,
                datetime.fromtimestamp(each.at_s).isoformat(" ", "seconds"),
            ]
        )
    return text.getvalue().encode("utf-8-sig")


def _as_text(words: str) -> str:
    """A spreadsheet would make 7 of 007 and a date of 1/2, and in Spain begins a new cell at a semicolon."""
    words = ";".join(map(spreadsheet_safe, words.split(";")))
    return f"'{words}" if words.lstrip(" .,($")[:1].isdigit() else words
