"""What a study tells the terminal."""

from anywheel_plumbing.text import printable


def show(line: str = "") -> None:
    print(printable(line), flush=True)
