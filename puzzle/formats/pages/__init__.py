"""Converts word-processor pastes, Markdown pages and embeds to text for `lists.read`."""

import re
from collections.abc import Iterable, Iterator
from textwrap import dedent

from puzzle import limits
from puzzle.core.search import finish
from puzzle.core.tasks import Task, scale_progress
from puzzle.formats import lists
from puzzle.formats.lists import Notice, Source
from puzzle.formats.lists.cells import write_cell_row
from puzzle.formats.lists.rows import get_mark
from puzzle.formats.lists.sections import has_code_structure, is_like_code
from puzzle.formats.pages.extraction import extract_questions
from puzzle.formats.pages.html_text import Block, BlockParser
from puzzle.formats.text.fences import SHORTEST_FENCE, create_fence

# Markup whose meaning is lost in the plain text of a paste. A spreadsheet's text loses nothing.
_STRUCTURE = re.compile(r"<(?:[ou]l|table|h[1-6]|ruby|su[bp])\b|mso-list:|vertical-align: ?su[pb]")
_SPREADSHEET = re.compile(r"office:excel|google-sheets-html-origin|data-sheets-")


def from_paste(text: str, html: str = "") -> Source:
    """Return a source for the clipboard's `html` if it has more structure, otherwise for `text`."""
    return finish(paste_steps(text, html))


def paste_steps(text: str, html: str = "") -> Task[Source]:
    """Do the work of `from_paste` as a task. Oversized `text` is rejected later, by `read`."""
    is_within_limits = len(text) <= limits.MAX_TEXT_BYTES and len(html) <= limits.MAX_WORKBOOK_BYTES
    if is_within_limits and _STRUCTURE.search(html) and not _SPREADSHEET.search(html):
        lines = text.splitlines()
        if not (is_like_code(lines) and has_code_structure(lines)):
            converted, notices = yield from convert_html(html)
            return Source("", converted or text, notices, is_paste=True, has_original_lines=False)
    return Source("", text, is_paste=True)


def read_embed(html: str, default_kind: str = "") -> lists.ImportResult:
    """Import the visible lines of `html`, ignoring any markup that a blog's editor has added."""
    if len(html) > limits.MAX_WORKBOOK_BYTES:
        return lists.read(html)  # Returns the size error.
    blocks = finish(BlockParser(is_embed=True).read(html))
    if sum(block.kind == "item" for block in blocks) <= 1:
        blocks = [block._replace(label="") for block in blocks]
    pairs = [(block, line) for block in blocks for line in _format_block(block, add_syntax=False)]
    if any(line.lstrip().startswith((SHORTEST_FENCE, "@kind code")) for _, line in pairs):
        text = dedent("\n".join(line for _, line in pairs))
    else:
        lines = (
            line if block.cells or block.kind == "code" else line.strip() for block, line in pairs
        )
        text = "\n".join(filter(str.strip, lines))
    return lists.read(text, default_kind=default_kind)


def convert_html(html: str) -> Task[tuple[str, tuple[Notice, ...]]]:
    """Return the text of `html` for `lists.read`, and notices.

    A worksheet keeps every line. Any other page has a question for each list, table or code block.
    """
    parser = BlockParser()
    blocks = yield from parser.read(html)
    notices = [Notice("pictures_lost")] if parser.has_lost_media else []
    # A worksheet's nested list holds a question's choices, whose labels its answer key refers to.
    flat_blocks = [
        block._replace(kind="item") if block.kind == "note" and block.label else block
        for block in blocks
    ]
    text = _format_blocks(flat_blocks)
    if not (yield from scale_progress(lists.is_worksheet(text), 1, 1)):
        text = _format_blocks(extract_questions(blocks, notices))
    return text, tuple(notices)


def _format_blocks(blocks: Iterable[Block]) -> str:
    texts = []
    line_count = 0
    for block in blocks:
        # Blank lines preserve Markdown's line numbers for error messages.
        padding = "\n" * (block.line - 1 - line_count)
        text = padding + "\n".join(_format_block(block))
        texts.append(text)
        line_count += text.count("\n") + 1
    return "\n".join(texts)


def _format_block(block: Block, add_syntax: bool = True) -> Iterator[str]:
    """Yield the lines of `block`. `add_syntax` adds code fences and a header's delimiter row."""
    lines = block.text.split("\n")
    if block.cells:
        row = write_cell_row(block.cells)
        yield f"{row}\t" if len(block.cells) == 1 else row
        if block.kind == "header" and add_syntax:
            yield "|-|"
    elif block.kind == "code":
        fence = [create_fence(block.text)] if add_syntax else []
        yield from (*fence, *lines, *fence)
    elif block.kind == "heading":
        title = " ".join(block.text.split())
        yield title if get_mark(title) == "#" else f"# {title}"
    elif block.kind == "note":
        for note in filter(None, map(str.strip, lines)):
            yield note if get_mark(note) == ">" else f"> {note}"
    elif block.label and not get_mark(block.text.strip()):
        # A line that starts in lower case is a wrapped continuation of the previous line.
        yield from re.sub(r"\n(?=[a-z])", " ", f"{block.label} {block.text.strip()}").split("\n")
    else:
        yield from lines
