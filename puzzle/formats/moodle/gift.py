"""GIFT reader and writer.

The syntax is `::name::text{>count select layout grading details numbering`, one item per line, then
`}`. Moodle's exporter escapes nothing in an ordering question, so TeX and code in the input contain
unescaped braces, backslashes and newlines.
"""

import html
import re
from collections.abc import Iterator

from puzzle.core.document import Document
from puzzle.core.tasks import Task, scale_progress
from puzzle.errors import PuzzleError
from puzzle.formats.moodle.exporting import MoodleExport, to_bank
from puzzle.formats.moodle.importing import ImportedQuestion, convert_questions
from puzzle.formats.moodle.question import (
    DEFAULT_SELECT_COUNT,
    GRADING_TYPES,
    MIN_SELECT_COUNT,
    OrderingQuestion,
)
from puzzle.formats.text.lexer import Line, normalize_newlines

_CATEGORY_PREFIX = "$CATEGORY:"
_FORMAT = re.compile(r"\[(html|moodle|plain|markdown)\]")
_NAME = re.compile(rf"::(.*?(?=::{_FORMAT.pattern})|(?s:[^\\:]|\\.|:(?!:))*+)::\s*+")
_ORDERING_START = re.compile(r"(?<!\\)\{\s*+>\s*+(?=[0-9])")
_OPTIONS = re.compile(
    r"(?P<count>[0-9]{1,9}+)[ \t]*+"
    r"(?P<select>(?:ALL|EXACT|RANDOM|REL|CONTIGUOUS|CONTIG)\b)?[ \t]*+"
    r"(?P<layout>(?:HORIZONTAL|HORI|H|1|VERTICAL|VERT|V|0)\b)?[ \t]*+"
    rf"(?P<grading>(?:{'|'.join(GRADING_TYPES.values())}|ABSOLUTE|ABS|RELATIVE|REL)\b)?[ \t]*+"
    r"(?:(?:SHOW|TRUE|YES|1|HIDE|FALSE|NO|0)\b)?[ \t]*+"
    r"(?:(?:none|123|abc|ABCD|iii|IIII)\b)?[ \t]*+\n"
)
_ESCAPED = re.compile(r"\\([\\:#={}~n])")
_CODE_OR_TEX = re.compile(
    r"<pre\b(?:[^<]++|<(?!/?pre\b))*+</pre>|\\\\"
    r"|\\[(\[](?:[^\\\n]++|\\[^()\[\]\n])*+\\[)\]]|\$\$[^$\n]++\$\$"
)
# TeX that is already escaped as the GIFT manual specifies: `\frac\{1\}\{2\}`, `a \= b`.
_ESCAPED_TEX = re.compile(r"(?<!left)(?<=[\w^])\\\{|\\=")
_NEWLINE_REFERENCE = "&#10;"
_SPECIAL_IN_NAME = re.compile(r"[\\:#={}~]")
# Moodle does not unescape backslash sequences in an ordering item, so these are written as HTML
# character references. It also parses // as a comment, #### as feedback, and a lone 0 as an empty
# line, and drops a space between two tags. Other backslashes are unchanged, because Moodle's
# TeX filter needs them.
_SPECIAL_IN_HTML = re.compile(r"\\(?![^\\:#={}~n])|[{}]|#(?=#)|\A/(?=/)|\A0\Z|(?<=>) (?=<)")
# Moodle's importer does not recognize this grading type, and would parse the options as an item.
_GRADING_FALLBACKS = {GRADING_TYPES["order"]: GRADING_TYPES["pairs"]}


def to_gift(document: Document) -> MoodleExport:
    """Serialize `document` as GIFT. Raises PuzzleError if Moodle supports none of its questions."""
    bank = to_bank(document)
    losses = {
        "lost.reward": any(question.correct_feedback for question in bank.questions),
        "lost.score": any(question.grading in _GRADING_FALLBACKS for question in bank.questions),
    }
    category = [f"{_CATEGORY_PREFIX} {bank.category}\n"] if bank.category else []
    text = "\n".join([*category, *map(_serialize_question, bank.questions)])
    return MoodleExport(text, (*bank.lost, *filter(losses.get, losses)), bank.left_out)


def _serialize_question(question: OrderingQuestion) -> str:
    name = _SPECIAL_IN_NAME.sub(r"\\\g<0>", question.name.replace("\\", "&bsol;"))
    grading = _GRADING_FALLBACKS.get(question.grading, question.grading)
    # All options are written, so that the start of the first item cannot be parsed as one.
    options = (
        f"{question.select_count} {question.select_type} {question.layout} {grading} SHOW none"
    )
    header = f"::{name}::[html]{_escape_gift_syntax(question.text)}{{>{options}"
    return "\n".join([header, *map(_escape_gift_syntax, question.answers), "}\n"])


def _escape_gift_syntax(source: str) -> str:
    return _SPECIAL_IN_HTML.sub(lambda match: f"&#{ord(match[0])};", source)


def from_gift(text: str) -> Task[list[ImportedQuestion]]:
    """Import the ordering questions in GIFT `text`. Raises PuzzleError."""
    questions: list[OrderingQuestion] = []
    category = ""
    skipped_count = 0
    lines = _CODE_OR_TEX.sub(_escape_code_or_tex, normalize_newlines(text)).split("\n")
    for block in _split_blocks(lines):
        yield 0.3 * min(block.number / len(lines), 1)
        if block.text.startswith(_CATEGORY_PREFIX):
            category = block.text.removeprefix(_CATEGORY_PREFIX).strip()
        elif _ORDERING_START.search(block.text):
            questions.append(_parse_question(block, category))
        else:
            skipped_count += 1
    return (yield from scale_progress(convert_questions(questions, skipped_count), 0.3, 1))


def _escape_code_or_tex(match: re.Match[str]) -> str:
    """Replace GIFT's special characters in matched code or TeX with HTML character references."""
    if match[0] == "\\\\" or (match[0][0] != "<" and _ESCAPED_TEX.search(match[0])):
        return match[0]
    return _escape_gift_syntax(match[0]).replace("\n", _NEWLINE_REFERENCE)


def _split_blocks(lines: list[str]) -> Iterator[Line]:
    """Yield the text of each question or category, with the number of its first line.

    A blank line ends a block, except inside an unclosed answer list.
    """
    block: list[str] = []
    first_line_number = 0
    line_number = 0
    is_open = False
    for line in map(str.strip, lines):
        line_number += 1
        # Moodle's exporter may omit the blank line between two questions.
        starts_new_block = (
            line.startswith(("::", _CATEGORY_PREFIX)) and block and block[-1].endswith("}")
        )
        if (
            block
            and not is_open
            and (not line or starts_new_block or block[0].startswith(_CATEGORY_PREFIX))
        ):
            yield Line(first_line_number, "\n".join(block))
            block = []
        if line and not line.startswith("//"):
            if not block:
                first_line_number = line_number
            block.append(line)
            without_escapes = _ESCAPED.sub("", line)
            depth = without_escapes.count("{") - without_escapes.count("}")
            is_open = (
                depth > 0
                or (is_open and depth == 0)
                or bool(_has_unclosed_answer_list(without_escapes))
            )
        line_number += line.count(_NEWLINE_REFERENCE)
    if block:
        yield Line(first_line_number, "\n".join(block))


def _has_unclosed_answer_list(line: str) -> bool:
    opening = _ORDERING_START.search(line)
    return bool(opening and "}" not in line[opening.end() :])


def _parse_question(block: Line, category: str) -> OrderingQuestion:
    name = _NAME.match(block.text)
    text, *answer_sections = _ORDERING_START.split(block.text[name.end() if name else 0 :])
    # The last unescaped brace closes the list, so items may contain braces.
    closing_match = (
        re.fullmatch(r"(.*)(?<![^\\]\\)\}(.*)", answer_sections[0], re.DOTALL)
        if answer_sections
        else None
    )
    if not closing_match or len(answer_sections) > 1 or "\n::" in closing_match[1]:
        raise PuzzleError("gift_braces", block.number)
    body, trailing_text = closing_match.groups()
    options = _OPTIONS.match(body)
    if not options:
        raise PuzzleError("gift_options", block.number)
    answer_text, _, feedback = body[options.end() :].partition("####")
    answers = [_unescape_gift(line) for line in answer_text.split("\n") if line.strip()]
    count = int(options["count"])
    return OrderingQuestion(
        name=_unescape_gift(name[1]) if name else "",
        text=_to_html(f"{text}_____{trailing_text}" if trailing_text else text),
        answers=[answer.replace("\n", "<br>") for answer in answers],
        select_count=count if MIN_SELECT_COUNT <= count <= len(answers) else DEFAULT_SELECT_COUNT,
        select_type=options["select"] or "",
        layout=options["layout"] or "",
        grading=options["grading"] or "",
        has_other_feedback=bool(feedback.strip()),
        category=category,
    )


def _to_html(text: str) -> str:
    """Convert question text to HTML according to its optional `[format]` prefix."""
    format_match = _FORMAT.match(text)
    text_format = format_match[1] if format_match else "moodle"
    text = _unescape_gift(text[format_match.end() if format_match else 0 :])
    if text_format == "plain":
        # Preserve the character references that `_escape_code_or_tex` inserted.
        text = html.escape(text).replace("&amp;#", "&#")
    return text if text_format == "html" else text.replace("\n", "<br>")


def _unescape_gift(text: str) -> str:
    return _ESCAPED.sub(lambda match: "\n" if match[1] == "n" else match[1], text)
