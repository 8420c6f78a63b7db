"""`anywheel study questionnaire`: shows a questionnaire outside any study, and how it is scored."""

from pathlib import Path

from anywheel_plumbing.typed_values import plain_word
from anywheel_protocol.outputs import save_output
from anywheel_study.console import show
from anywheel_study.phrases import say
from anywheel_study.questionnaires.answers import Answer
from anywheel_study.questionnaires.choice import Chosen, load_form
from anywheel_study.questionnaires.form import Form, in_language
from anywheel_study.questionnaires.page import FormPage
from anywheel_study.questionnaires.scores import score_form

EXAMPLE = Path(__file__).with_name("example.toml")
_POLL_S = 0.2  # on Windows, Ctrl+C cannot end a wait that has no limit


def write_example(path: Path) -> None:
    save_output(path, EXAMPLE.read_bytes(), new=True)


def load_named(name: str, wording: str) -> Form:
    """`name` is that of a built-in questionnaire, or a file's."""
    if plain_word(name) == "nasa_tlx":
        return load_form(Chosen("nasa-tlx", wording=wording), Path())
    return load_form(Chosen(file=name, wording=wording), Path())


def describe(form: Form) -> None:
    show(in_language(form.title, say.language))
    for item in form.items:
        limits = [
            f"{key} {value:g}" for key in ("min", "max", "step") if (value := getattr(item, key)) is not None
        ]
        marks = ["reversed"] * item.reversed + [say("page.optional")] * (not item.required)
        text = in_language(item.text, say.language)
        show(f"  {item.name}: {text} [{', '.join([item.type, *limits, *item.choice_names, *marks])}]")
    for score in form.scores:
        scaled = f" * {score.multiply:g}" * (score.multiply != 1) + f" + {score.add:g}" * (score.add != 0)
        show(f"  {score.name} = {score.method}({', '.join(score.items)}){scaled}")


def preview(form: Form, *, open_browser: bool) -> None:
    def show_scores(answers: dict[str, Answer], language: str) -> None:
        for name, value in score_form(form, answers).items():
            show(f"  {name} = {'-' if value is None else f'{value:g}'}")

    with FormPage(form, "P00", "preview", say.language, show_scores) as page:
        show(say("form.preview", link=page.link))
        if open_browser:
            page.open_in_browser()
        while not page.answered.wait(_POLL_S):
            pass
