"""The README, the pages in docs/ and the code lead only to files, headings and commands that exist."""

import json
import os
import re
import shlex
import subprocess
import sys
from collections import Counter
from functools import cache
from itertools import pairwise
from pathlib import Path
from urllib.parse import unquote, urlsplit

from markdown_it import MarkdownIt

from tests.released import interface

PROJECT = Path(__file__).resolve().parent.parent
PAGES = [PROJECT / "README.md", *sorted((PROJECT / "docs").rglob("*.md"))]
NOT_COMMANDS = ("COMMAND", "recording")  # a placeholder, and the signature of a recording


@cache
def tokens(page):
    return MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))


def targets(page):
    parts = [part for token in tokens(page) for part in token.children or []]
    return [
        part.attrs.get("href") or part.attrs["src"] for part in parts if part.type in ("link_open", "image")
    ]


def anchors(page):
    """As GitHub makes them: lower case, no punctuation, and a number after a repeated heading."""
    seen = Counter()
    for opening, heading in pairwise(tokens(page)):
        if opening.type == "heading_open":
            text = "".join(part.content for part in heading.children)
            anchor = re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-")
            yield f"{anchor}-{seen[anchor]}" if seen[anchor] else anchor
            seen[anchor] += 1


def resolves(page, target):
    link = urlsplit(target)
    if link.scheme:
        return True
    file = (page.parent / unquote(link.path)).resolve() if link.path else page
    return file.exists() and (not link.fragment or unquote(link.fragment) in anchors(file))


def broken_links(page):
    return [target for target in targets(page) if not resolves(page, target)]


def files_outside_the_manual():
    """Found without git, so that this also works in an unpacked archive."""
    unread = {"docs", "data", "dist", "build", "bin", "node_modules", "__pycache__"}
    for folder, folders, names in os.walk(PROJECT):
        folders[:] = [name for name in folders if name == ".github" or not (name in unread or name[0] == ".")]
        yield from (Path(folder, name) for name in names if Path(folder, name) != Path(__file__).resolve())


def pages_named_in(text):
    return [
        name.replace("\\", "/") for name in re.findall(r"(?<![\w/])docs[/\\][\w/\\-]+\.md(?:#[\w-]+)?", text)
    ]


def commands_shown(page):
    """The words after `anywheel` in each line of code that begins with it."""
    inline = [part for token in tokens(page) for part in token.children or [] if part.type == "code_inline"]
    fenced = [token for token in tokens(page) if token.type == "fence"]
    lines = [line for code in inline + fenced for line in code.content.splitlines()]
    return [shlex.split(line, comments=True)[1:] for line in lines if line.startswith("anywheel ")]


def is_offered(words, commands):
    named = [name for name in commands if words[: len(name.split())] == name.split()]
    if not named and not words[0].startswith("-"):
        return False
    options = {*commands[max(named, key=len, default="drive")], "--help", "--version"}
    return {word for word in words if word.startswith("--")} <= options


def test_every_command_that_is_shown_has_those_options():
    commands = json.loads(subprocess.check_output([sys.executable, "-P", interface.__file__]))
    shown = [words for page in PAGES for words in commands_shown(page) if words[0] not in NOT_COMMANDS]
    assert ["study", "run", "wheels.toml", "--check"] in shown
    assert [words for words in shown if not is_offered(words, commands)] == []
    assert not is_offered(["replay", "--car"], commands)
    assert not is_offered(["fly"], commands)


def test_the_guides_program_drives_from_python():
    guide = PROJECT / "docs/guides/maker/drive-from-python.md"
    (program,) = [token.content for token in tokens(guide) if token.info == "python"]
    printed = subprocess.check_output([sys.executable, "-c", program], text=True)
    time_s, speed_mps, lane_offset_m = map(float, printed.splitlines()[-1].split())
    assert round(time_s, 6) == 3
    assert speed_mps > 5
    assert abs(lane_offset_m) < 0.5


def test_every_link_picture_and_anchor_resolves():
    assert [f"{page.relative_to(PROJECT)}: {link}" for page in PAGES for link in broken_links(page)] == []


def test_the_index_leads_to_every_page():
    index = PROJECT / "docs/README.md"
    listed = {(index.parent / urlsplit(link).path).resolve() for link in targets(index)}
    assert set(PAGES) - listed == {index, PROJECT / "README.md"}


def test_every_page_that_a_message_comment_or_script_names_exists():
    named = [
        (file.relative_to(PROJECT).as_posix(), page)
        for file in files_outside_the_manual()
        for page in pages_named_in(file.read_text("utf-8", errors="replace"))
    ]
    assert {"Dockerfile", "portable/read-me.es.txt"} <= {file for file, _ in named}
    assert [(file, page) for file, page in named if not resolves(PROJECT / "README.md", page)] == []


def test_a_missing_page_picture_or_heading_is_noticed(tmp_path):
    page = tmp_path / "page.md"
    page.write_text(
        "# A `study run`, twice\n\n[a](#a-study-run-twice) [b](#gone) [c](gone.md) ![](gone.jpg) `[d](code)`",
        encoding="utf-8",
    )
    assert broken_links(page) == ["#gone", "gone.md", "gone.jpg"]
