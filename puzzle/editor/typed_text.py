"""Text that the author typed into a question. Only text that is wholly new is imported."""

import re
from collections.abc import Sequence

from puzzle.core.body import DISTRACTOR_MARKER, Entry
from puzzle.editor.import_job import get_import_shape
from puzzle.editor.question_draft import QuestionDraft
from puzzle.formats import lists
from puzzle.formats.lists.diagnostics import ImportDiagnostics
from puzzle.formats.lists.rows import normalize_marks
from puzzle.formats.text.lexer import normalize_newlines

_NUMBER_PREFIX = re.compile(r"^\s*[(（]?(\d{1,4})(?:[.)]\s+|[．）、](?!\d)\s*)(?=\S)")


def create_typed_source(question: QuestionDraft) -> lists.Source:
    """Return the text of `question` as a source.

    If any line was there before the author typed, the text has been imported already, so the source
    is strict. Only the typed lines lose a full-width mark, or a number that is their position.
    """
    old_lines = set(normalize_newlines(question.text_before_typing or "").split("\n"))
    lines = normalize_newlines(question.text).split("\n")
    is_strict = any(line.strip() and line in old_lines for line in lines)
    diagnostics = ImportDiagnostics(lists.Source("", question.text), lists.Choices())
    numbered_lines = {item.line for item in _find_isolated_numbers(question)}
    for index, line in enumerate(lines):
        if line in old_lines:
            continue
        if index + 1 in numbered_lines and _NUMBER_PREFIX.match(line):
            lines[index] = _NUMBER_PREFIX.sub("", line)
            diagnostics.add_notice("typed_numbers")
        elif is_strict:
            lines[index] = normalize_marks(line, index > 0, diagnostics)
    notices = diagnostics.build_result(None, None).notices
    return lists.Source("", "\n".join(lines), notices, is_strict=is_strict)


def _find_isolated_numbers(question: QuestionDraft) -> Sequence[Entry]:
    """Return the entries whose number the importer would miss, since it is in no sequence.

    Those are a single sentence, and a numbered line that was appended to an unnumbered list.
    """
    items = [entry for entry in question.body if entry.marker != DISTRACTOR_MARKER]
    if get_import_shape(question) == "sentences":
        return items if sum(not item.marker for item in items) == 1 else []
    numbers = [_parse_number_prefix(item.text) for item in items]
    return [
        item for index, item in enumerate(items) if not numbers[0] and numbers[index] == index + 1
    ]


def _parse_number_prefix(text: str) -> int | None:
    match = _NUMBER_PREFIX.match(text)
    return int(match[1]) if match else None
