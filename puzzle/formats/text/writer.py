"""Writes a Document as puzzle text. Checksums depend on this output, so it must stay stable."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

from puzzle.core.body import DEPENDS_DIRECTIVE, DISTRACTOR_MARKER, TIE_MARKER, Entry
from puzzle.core.document import Document
from puzzle.core.puzzle import Puzzle
from puzzle.errors import PuzzleError
from puzzle.formats.text.code_blocks import (
    BLOCK_SEPARATOR,
    DISTRACTOR_COMMENT,
    format_block,
    format_dependencies,
)
from puzzle.formats.text.fences import FENCE, SHORTEST_FENCE
from puzzle.formats.text.lexer import (
    HEADING,
    INNER_BREAK,
    MARKED,
    SETTING,
    UNTITLED_HEADING,
    VERSION,
    match_escape,
)
from puzzle.formats.text.parser import detect_kind, get_fallback_kind, parse

_VERSION_1_SYNTAX = (SETTING, MARKED)
_CURRENT_SYNTAX = (*_VERSION_1_SYNTAX, HEADING, FENCE)
_SYNTAX_INITIALS = ("@", "#", ">", "=", "`", "\\", "\ufeff")


def write(document: Document, version: int = VERSION) -> str:
    """Return text of format `version` that `parse` reads back as `document`.

    Raises PuzzleError for a keyless question among others, whose order would be read as its key.
    """
    if not document.is_keyless:
        document.require_key()
    format_lines = _format_set if document.is_set else _format_single
    lines = format_lines(document, version)
    return "\n".join(line.replace("\n", INNER_BREAK) for line in lines)


def validate_document(document: Document) -> Document:
    """Validate a `document` built in code by writing and parsing it, and return the result.

    Raises PuzzleError without a line number, since the author never sees the written text.
    """
    try:
        return parse(write(document))
    except PuzzleError as error:
        error.line = None
        raise


def escape_item(item: str, version: int = VERSION) -> str:
    """Return `item` as a line, with a leading backslash if it would otherwise parse as syntax."""
    if not item.startswith(_SYNTAX_INITIALS):
        return item
    patterns = _CURRENT_SYNTAX if version > 1 else _VERSION_1_SYNTAX
    is_syntax = item.startswith("\ufeff") or any(pattern.fullmatch(item) for pattern in patterns)
    return f"\\{item}" if is_syntax or match_escape(item, version) else item


def format_body(body: Sequence[Entry], version: int = VERSION) -> Iterator[str]:
    """Yield the lines of `body`. Line breaks inside an entry are not yet encoded."""
    for is_verbatim, entries in groupby(body, key=lambda entry: entry.verbatim):
        if is_verbatim:
            yield from _format_code(list(entries), version)
            continue
        for entry in entries:
            if entry.marker == TIE_MARKER:
                yield f"= {entry.text}"
            elif entry.marker:
                yield f"@{entry.marker} {entry.text}"
            else:
                yield escape_item(entry.text, version)
            if entry.depends is not None:
                yield f"@{DEPENDS_DIRECTIVE} {format_dependencies(entry.depends)}"
            yield from _format_notes(entry)


def _format_code(entries: Sequence[Entry], version: int) -> Iterator[str]:
    """Yield `entries` in a fence, which closes above each note and reopens below it."""
    max_backtick_count = max(entry.text.count("`") for entry in entries)
    fence = "`" * max(len(SHORTEST_FENCE), max_backtick_count + 1)
    blocks: list[list[str]] = []
    for index, entry in enumerate(entries):
        blocks.append(format_block(entry) if version > 2 else [_format_legacy_line(entry)])
        has_inline_reason = entry.paired and len(entry.notes) == 1
        if has_inline_reason:
            blocks[-1][-1] += f": {entry.note}"
        has_notes_below = bool(entry.notes) and not has_inline_reason
        if has_notes_below or index == len(entries) - 1:
            yield from (fence, *_separate_blocks(blocks), fence)
            blocks = []
        if has_notes_below:
            yield from _format_notes(entry)


def _format_legacy_line(entry: Entry) -> str:
    is_distractor = entry.marker == DISTRACTOR_MARKER
    return f"{entry.text}  {DISTRACTOR_COMMENT}" if is_distractor else entry.text


def _separate_blocks(blocks: Sequence[Sequence[str]]) -> list[str]:
    """Return the lines of one fence, with separators if any block has several lines."""
    if all(len(block) == 1 for block in blocks):
        return [block[0] for block in blocks]
    lines = [line for block in blocks for line in (*block, BLOCK_SEPARATOR)]
    return lines[:-1] if len(blocks) > 1 else lines


def _format_notes(entry: Entry) -> Iterator[str]:
    return (f"> {note}" for note in entry.notes)


def _format_settings(settings: Mapping[str, str]) -> Iterator[str]:
    return (f"@{name} {value}" for name, value in settings.items())


def _get_settings(question: Puzzle, body: Sequence[Entry], version: int) -> dict[str, str]:
    """Return the settings to write for `question`. `kind` is omitted only for a plain list."""
    settings = question.serialize_settings(version)
    if get_fallback_kind().KIND == question.KIND and not detect_kind(body):
        return settings
    return {"kind": question.KIND} | settings


def _get_body(question: Puzzle, version: int) -> list[Entry]:
    return question.to_body() if version > 2 else question.to_legacy_body()


def _format_single(document: Document, version: int) -> Iterator[str]:
    [question] = document.questions
    body = _get_body(question, version)
    if question.title:
        yield f"# {question.title}"
    yield from _format_settings(
        document.serialize_settings() | _get_settings(question, body, version)
    )
    yield from format_body(body, version)


def _format_set(document: Document, version: int) -> Iterator[str]:
    """Yield a set's lines. Settings common to all questions are written once, under the title."""
    bodies = [_get_body(question, version) for question in document.questions]
    all_settings = [
        _get_settings(question, body, version)
        for question, body in zip(document.questions, bodies, strict=True)
    ]
    shared_settings = {
        name: value
        for name, value in all_settings[0].items()
        if all(settings.get(name) == value for settings in all_settings)
    }
    if any(map(detect_kind, bodies)):  # A detected kind would take precedence over a shared one.
        shared_settings.pop("kind", None)
    yield f"# {document.title}" if document.title else UNTITLED_HEADING
    yield from _format_settings(document.serialize_settings() | shared_settings)
    for question, settings, body in zip(document.questions, all_settings, bodies, strict=True):
        yield ""
        yield f"## {question.title}".rstrip()
        yield from _format_settings(
            {name: value for name, value in settings.items() if name not in shared_settings}
        )
        yield from format_body(body, version)
