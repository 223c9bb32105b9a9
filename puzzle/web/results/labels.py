"""Formats the names and figures that several parts of the Results page show."""

import re
from contextlib import suppress

from puzzle.core.document import Document
from puzzle.core.markup import parse_spans, to_plain_text
from puzzle.core.tex import Formula
from puzzle.errors import PuzzleError, truncate_text
from puzzle.storage.results import StoredResults
from puzzle.web.browser.context import Context
from puzzle.web.browser.dom import Js, create_element
from puzzle.web.browser.formulas import render_formula
from puzzle.web.browser.linear_text import get_linear_text

_MAX_LABEL_LENGTH = 60
# A stored title is plain text. Without these characters, a formula in it is readable as it is.
_TEX_SYNTAX = re.compile(r"[\\^_{]")


def format_duration(seconds: int) -> str:
    return f"{seconds // 60}:{seconds % 60:02}"


def _render_spans(context: Context, text: str, has_math: bool, max_length: int) -> list[Js]:
    """Return the formulas and plain text of `text`. A formula is never cut by `max_length`."""
    nodes: list[Js] = []
    remaining = max_length
    for span in parse_spans(text.strip(), has_math):
        plain_text = span if isinstance(span, str) else span[0]
        if remaining <= 0:
            return [*nodes, "…"]
        if isinstance(span, Formula):
            nodes.append(render_formula(span, context.loader))
        elif len(plain_text) > remaining:
            return [*nodes, plain_text[:remaining], "…"]
        else:
            nodes.append(plain_text)
        remaining -= len(plain_text)
    return nodes


def render_label(context: Context, text: str, has_math: bool) -> Js:
    """Return the start of `text` with its formulas, and without furigana or pictures."""
    return create_element("span", *_render_spans(context, text, has_math, _MAX_LABEL_LENGTH))


def format_label(context: Context, text: str, has_math: bool) -> str:
    """Like `render_label`, for an attribute or a message. A formula is TeX until Temml loads."""
    if has_math:
        return get_linear_text(render_label(context, text, has_math))
    return truncate_text(to_plain_text(text).strip(), _MAX_LABEL_LENGTH)


def render_question_name(context: Context, document: Document, index: int) -> Js:
    question = document.questions[index]
    label = render_label(context, question.get_display_name(context.translate), question.math)
    return create_element("bdi", f"{index + 1}. ", label)


def format_question_name(context: Context, document: Document, index: int) -> str:
    question = document.questions[index]
    label = format_label(context, question.get_display_name(context.translate), question.math)
    return f"{index + 1}. {label}"


def render_document_title(context: Context, document: Document) -> Js:
    title = document.get_display_name(context.translate)
    return create_element("bdi", *_render_spans(context, title, document.has_math, len(title)))


def render_quiz_title(context: Context, stored: StoredResults) -> Js:
    """Return the title of `stored` with its formulas. Most titles need no parsing of the quiz."""
    if _TEX_SYNTAX.search(stored.title):
        with suppress(PuzzleError):
            return render_document_title(context, stored.parse_quiz())
    return create_element("bdi", stored.title)
