"""Invariants that must hold for any input. Only a PuzzleError with a message may be raised."""

import re
import zlib
from base64 import urlsafe_b64encode
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from random import Random

from fuzz.seeds import HOMEWORK, SAVED_PUZZLES
from puzzle.core.controller import Controller
from puzzle.core.search import finish
from puzzle.core.tasks import Task
from puzzle.errors import PuzzleError
from puzzle.formats import files, link, lists, moodle, pages, result_code, text
from puzzle.formats.detection import is_simple_puzzle_text
from puzzle.formats.lists import delimited
from puzzle.formats.lists.cells import join_cell_rows, write_cell_row
from puzzle.formats.lists.models import CHOOSABLE_ROLES
from puzzle.formats.lists.reader import DEFAULT_CHOICES
from puzzle.formats.pages import markdown
from puzzle.formats.pages.html_text import extract_text
from puzzle.formats.text.lexer import normalize_newlines
from puzzle.grading import grader, mistakes
from puzzle.kinds.table import KINDS
from puzzle.messages import Translator
from puzzle.site import catalogues
from puzzle.storage import save_format
from tests.file_samples import build_docx

_translate_english = Translator("en", catalogues.load_messages("en"))
_DEFAULT_KINDS = ("", "", "", "", *KINDS)


def _check_error_message(error: PuzzleError) -> None:
    assert "\n" not in _translate_english.format_error(error)


@contextmanager
def _allow_puzzle_error() -> Iterator[None]:
    try:
        yield
    except PuzzleError as error:
        _check_error_message(error)


def _decode_text(data: bytes) -> str:
    """Decode `data`, keeping lone surrogates, which JavaScript strings can contain."""
    try:
        return data.decode(errors="surrogatepass")
    except UnicodeDecodeError:
        return data.decode(errors="ignore")


def _check_notice_messages(notices: Iterable[lists.Notice]) -> None:
    for notice in notices:
        _translate_english(f"notice.{notice.code}", **notice.details)


def fuzz_puzzle_text(data: bytes) -> None:
    puzzle = None
    with _allow_puzzle_error():
        puzzle = text.parse(_decode_text(data), _DEFAULT_KINDS[len(data) % len(_DEFAULT_KINDS)])
    if puzzle:
        assert text.parse(text.write(puzzle)) == puzzle
        assert lists.read(lists.editable(puzzle)).puzzle == puzzle
        for question in puzzle.questions:
            question.create_deal(Random(0))


def fuzz_list(data: bytes) -> None:
    """The first three bytes encode the import choices; `@@@` encodes the defaults."""
    first, second, third = data[:3].ljust(3, b"@")
    indexes = (None, 0, 1, 2)
    flags = (None, None, True, False)
    choices = lists.Choices(
        column=indexes[first % 4],
        header=flags[first // 4 % 4],
        header_row=indexes[first // 16 % 4],
        sort_by=indexes[second % 4],
        years_as_notes=flags[second // 4 % 4],
        keep_numbering=bool(second & 16),
        descending=bool(second & 32),
        shape=(None, "list", "sentences", "code")[third % 4],
        joined=(1,) if third & 4 else (),
        sections=not third & 8,
        strays=(None, "join", "note", "item")[first // 128 * 2 + second // 128],
    )
    input_text = _decode_text(data[3:])
    _check_source(lists.Source("", input_text, is_paste=bool(third & 16)), choices)
    if is_simple_puzzle_text(input_text) and (puzzle := lists.read(input_text).puzzle):
        assert text.parse(input_text) == puzzle


def fuzz_worksheet(data: bytes) -> None:
    """The first two bytes give one line a role; `@@` gives none."""
    line_byte, role_byte = data[:2].ljust(2, b"@")
    roles = ((line_byte % 32, CHOOSABLE_ROLES[role_byte % len(CHOOSABLE_ROLES)]),)
    source = lists.Source("", _decode_text(data[2:]))
    choices = lists.Choices(roles=roles if line_byte % 32 else (), defer_key=True)
    _check_source(source, choices)
    if lists.read(source, choices).unkeyed_indexes:
        assert lists.read(source, lists.Choices(roles=choices.roles)).error


def _check_source(source: lists.Source, choices: lists.Choices = DEFAULT_CHOICES) -> None:
    """Check the import result, and that applying an ambiguity's first option resolves it."""
    import_result = lists.read(source, choices)
    _check_import_result(import_result)
    assert not import_result.error or (import_result.error.line or 1) <= len(
        normalize_newlines(source.text).split("\n")
    )
    for code, _, options in import_result.doubts:
        remaining = lists.read(source, options[0].choices).doubts
        assert code not in (ambiguity.code for ambiguity in remaining)


def _check_import_result(import_result: lists.ImportResult) -> None:
    _check_notice_messages(import_result.notices)
    options = [option for ambiguity in import_result.doubts for option in ambiguity.answers]
    for offer in (*import_result.offers, *options):
        _translate_english(f"offer.{offer.code}", **offer.details)
    if table := import_result.table:
        assert {len(table.names)} == {len(table.roles), *map(len, table.rows)}
    if import_result.puzzle:
        assert lists.read(lists.editable(import_result.puzzle)).puzzle == text.validate_document(
            import_result.puzzle
        )
    else:
        assert import_result.error
        _check_error_message(import_result.error)


def fuzz_source_code(data: bytes) -> None:
    """Importing code keeps every non-blank line, except for leading `@` settings."""
    input_text = _decode_text(data)
    source = lists.Source("", input_text, shape="code")
    _check_source(source)
    if "@" not in input_text and (puzzle := lists.read(source).puzzle):
        lines = filter(str.strip, normalize_newlines(input_text.removeprefix("\ufeff")).split("\n"))
        assert len(puzzle.questions[0].to_body()) == len(list(lines))


def fuzz_html(data: bytes) -> None:
    """Parse `data` as a Moodle HTML fragment, as a paste and as an embed."""
    input_text = _decode_text(data)
    extract_text(input_text)
    _check_source(pages.from_paste("", input_text))
    _check_import_result(pages.read_embed(input_text))


def fuzz_markdown(data: bytes) -> None:
    with _allow_puzzle_error():
        _check_source(
            lists.Source("", *finish(markdown.convert_markdown(data.decode(errors="ignore"))))
        )


def fuzz_csv(data: bytes) -> None:
    with _allow_puzzle_error():
        rows = delimited.read_rows(normalize_newlines(_decode_text(data)), ",")
        _check_source(lists.Source("", join_cell_rows(list(map(write_cell_row, rows)))))


def _check_file(name: str, data: bytes) -> None:
    sources = []
    with _allow_puzzle_error():
        sources = files.open_file(name, data)
    for source in sources:
        _check_import_result(lists.read(source))


def fuzz_bank(data: bytes) -> None:
    """Open `data` as a text file, whose reader is selected by its content."""
    _check_file("bank.txt", data.decode(errors="ignore").encode())


def fuzz_word(data: bytes) -> None:
    """Open `data` as the body and the numbering of a .docx file, separated by a form feed."""
    body, _, numbering = data.decode(errors="ignore").partition("\f")
    _check_file("sheet.docx", build_docx(body, numbering=numbering))


def fuzz_archive(data: bytes) -> None:
    _check_file("archive.docx", b"PK\x03\x04" + data)


def fuzz_link(data: bytes) -> None:
    """Decode `data` as a URL fragment, and as the payload of a well-formed link of each version."""
    payload = urlsafe_b64encode(zlib.compress(data, wbits=-zlib.MAX_WBITS)).decode().rstrip("=")
    links = [f"v{version}.{payload}.{zlib.crc32(data):08x}" for version in (1, 2)]
    for fragment in (_decode_text(data), *links):
        puzzle = None
        with _allow_puzzle_error():
            puzzle = link.decode(fragment)
        if puzzle:
            assert link.decode(link.encode(puzzle)) == puzzle


def _check_moodle_round_trip(
    parse: Callable[[str], Task[list[moodle.ImportedQuestion]]], data: bytes
) -> None:
    questions = []
    with _allow_puzzle_error():
        questions = finish(parse(data.decode(errors="ignore")))
    for question in questions:
        _check_notice_messages(question.notices)
        with _allow_puzzle_error():
            document = text.validate_document(moodle.as_set([question]))
            [from_gift] = finish(moodle.from_gift(moodle.to_gift(document).text))
            [from_xml] = finish(moodle.from_xml(moodle.to_xml(document).text))
            assert from_gift.question.items == from_xml.question.items


def fuzz_gift(data: bytes) -> None:
    _check_moodle_round_trip(moodle.from_gift, data)


def fuzz_moodle_xml(data: bytes) -> None:
    _check_moodle_round_trip(moodle.from_xml, data)


def fuzz_save(data: bytes) -> None:
    """An accepted snapshot can be undone to its start state and redone to its end."""
    for puzzle in SAVED_PUZZLES:
        with _allow_puzzle_error():
            controller = Controller(puzzle, lambda: 0, Random(0))
            controller.load_snapshot(save_format.parse_game(_decode_text(data), puzzle))
            controller.get_status()
            game = controller.game
            while game.move_log:
                game.undo()
            assert game.state == game.rules.start
            while game.redo_stack:
                game.redo()


def fuzz_result_codes(data: bytes) -> None:
    """Parse `data` as a message that contains codes, and as the digits of a well-formed code."""
    digits = re.sub("[^0-9A-V]", "", _decode_text(data))
    well_formed_code = (
        f"NARABE{result_code.VERSION}X{digits}{result_code._compute_checksum(digits)}Z"
    )
    with _allow_puzzle_error():
        codes = [*result_code.find_codes(_decode_text(data)), well_formed_code]
        report = finish(grader.grade_submissions(HOMEWORK, codes))
        assert len(report.submissions) + len(report.rejected_codes) == len(codes)
        for code in codes:
            result_code.read_pupil_name(code)
            result_code.read_quiz_id(code)
        finish(mistakes.find_reversals(report, 5))


TARGETS: Mapping[str, Callable[[bytes], None]] = {
    "text": fuzz_puzzle_text,
    "lists": fuzz_list,
    "sets": fuzz_list,
    "sentences": fuzz_list,
    "worksheets": fuzz_worksheet,
    "code": fuzz_source_code,
    "html": fuzz_html,
    "markdown": fuzz_markdown,
    "csv": fuzz_csv,
    "links": fuzz_link,
    "gift": fuzz_gift,
    "xml": fuzz_moodle_xml,
    **dict.fromkeys(("rst", "pretext", "prairielearn", "h5p", "anki"), fuzz_bank),
    "docx": fuzz_word,
    "archive": fuzz_archive,
    "saves": fuzz_save,
    "codes": fuzz_result_codes,
}
