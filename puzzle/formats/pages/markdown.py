"""Imports Markdown by rendering it to HTML."""

import re
from collections.abc import Sequence
from html import escape
from itertools import pairwise

from markdown_it import MarkdownIt
from markdown_it.token import Token

from puzzle import limits
from puzzle.core.tasks import Task, scale_progress
from puzzle.errors import PuzzleError
from puzzle.formats import pages
from puzzle.formats.lists import Notice
from puzzle.formats.lists.rows import MAX_ROWS

_FRONT_MATTER = re.compile(r"---\n(?:.*+\n){1,100}?(?:---|\.\.\.)\n")
_TITLE = re.compile(r"""^title: *+["']?(.+?)["']?$""", re.MULTILINE)
_HEADING_START = re.compile("#{1,6} ")
# A fence may open on the same line as a list marker.
_FENCE_START = re.compile(r"(?: *+(?:[-*+]|\d++[.)]) )*+\s*+(?:(`{3,}+)[^`]*+|(~{3,}+).*+)")
_MAX_SECTION_LINES = 5 * MAX_ROWS  # including notes and blank lines


def convert_markdown(text: str) -> Task[tuple[str, tuple[Notice, ...]]]:
    """Return the Markdown `text` as text for `lists.read`, and notices. Raises PuzzleError."""
    html = yield from scale_progress(_render_html(text), 0, 0.6)
    return (yield from scale_progress(pages.convert_html(html), 0.6, 1))


def _render_special_text(_: object, tokens: Sequence[Token], index: int, *__: object) -> str:
    """Render an escape or entity. A backslash that starts a line is preserved for puzzle text."""
    starts_line = index == 0 or tokens[index - 1].type == "softbreak"
    token = tokens[index]
    return escape(token.markup if starts_line and token.info == "escape" else token.content)


def _create_parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"breaks": True}).enable(["table", "strikethrough"])
    parser.add_render_rule("text_special", _render_special_text)
    # In puzzle text, `>` starts a one-line note, and indentation is not significant.
    parser.disable(["blockquote", "code", "text_join"])
    return parser.disable("inline")  # `_render_html` runs this rule in steps.


def _find_section_starts(text: str) -> list[int]:
    """Return 0 and the offset in `text` of each heading that is outside a code fence."""
    starts = [0]
    open_fence = ""
    offset = 0
    for line in text.split("\n"):
        if open_fence:
            if line.strip().startswith(open_fence) and not line.strip().strip(open_fence[0]):
                open_fence = ""
        elif fence := _FENCE_START.fullmatch(line):
            open_fence = fence[1] or fence[2]
        elif _HEADING_START.match(line):
            starts.append(offset)
        offset += len(line) + 1
    return starts


def _replace_front_matter(text: str) -> str:
    """Replace front matter with blank lines, and with its title if no `#` heading follows."""
    front_matter = _FRONT_MATTER.match(text)
    if not front_matter:
        return text
    title = _TITLE.search(front_matter[0])
    body = text[front_matter.end() :]
    heading = f"# {title[1]}" if title and not body.lstrip().startswith("# ") else ""
    return heading + "\n" * front_matter[0].count("\n") + body


def _render_html(text: str) -> Task[str]:
    """Render `text` by section. Blocks get a `data-line` attribute, and numbered items `value`."""
    text = _replace_front_matter(text)
    parser = _create_parser()
    starts = _find_section_starts(text)
    sections = [text[start:end] for start, end in pairwise([*starts, len(text)])]
    environment: dict[str, object] = {}  # holds the link definitions of all sections
    for section in sections:
        if "]:" in section and section.count("\n") <= _MAX_SECTION_LINES:
            parser.block.parse(section, parser, environment, [])
            yield 0
    parts = []
    line_number = 1
    for start, section in zip(starts, sections, strict=True):
        if section.count("\n") > _MAX_SECTION_LINES:
            raise PuzzleError("too_many_items", line_number, maximum=limits.MAX_ITEMS)
        tokens = parser.parse(section, environment)
        for token in tokens:
            if token.type == "inline":
                token.children = parser.inline.parse(token.content, parser, environment, [])
                yield start / len(text)
            if token.map and token.nesting == 1:
                token.attrSet("data-line", line_number + token.map[0])
            if token.type == "list_item_open" and token.info:
                token.attrSet("value", token.info)
        parts.append(parser.renderer.render(tokens, parser.options, {}))
        line_number += section.count("\n")
        yield start / max(len(text), 1)
    return "".join(parts)
