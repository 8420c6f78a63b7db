"""The README and the pages in docs/ lead only to files and headings that exist."""

import re
from collections import Counter
from functools import cache
from itertools import pairwise
from pathlib import Path
from urllib.parse import unquote, urlsplit

from markdown_it import MarkdownIt

PROJECT = Path(__file__).resolve().parent.parent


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


def test_every_link_picture_and_anchor_resolves():
    pages = [PROJECT / "README.md", *sorted((PROJECT / "docs").glob("*.md"))]
    assert [f"{page.name}: {target}" for page in pages for target in broken_links(page)] == []


def test_a_missing_page_picture_or_heading_is_noticed(tmp_path):
    page = tmp_path / "page.md"
    page.write_text(
        "# A `study run`, twice\n\n[a](#a-study-run-twice) [b](#gone) [c](gone.md) ![](gone.jpg) `[d](code)`",
        encoding="utf-8",
    )
    assert broken_links(page) == ["#gone", "gone.md", "gone.jpg"]
