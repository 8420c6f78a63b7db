"""`anywheel study questionnaire`."""

from pathlib import Path
from typing import Annotated

import typer

from anywheel_plumbing.standard_output import is_standard_output


def questionnaire(
    name: Annotated[str, typer.Argument(metavar="FILE|nasa-tlx", help="The questionnaire.")],
    new: Annotated[bool, typer.Option("--new", help="Write FILE, as an example to start from.")] = False,
    wording: Annotated[str, typer.Option(metavar="FILE", help="A lab's own words for it.")] = "",
    check: Annotated[bool, typer.Option("--check", help="Only list its items and scores.")] = False,
    browser: Annotated[bool, typer.Option(help="Open it. Its link is printed too.")] = True,
) -> None:
    """Try a questionnaire out, and see what your answers score."""
    from anywheel_study.phrases import say
    from anywheel_study.questionnaires import preview

    if new:
        preview.write_example(Path(name))
        if not is_standard_output(Path(name)):
            print(say("form.written", file=name))
        return
    form = preview.load_named(name, wording)
    preview.describe(form)
    if not check:
        preview.preview(form, open_browser=browser)
