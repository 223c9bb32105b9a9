"""The table of file readers. Each is a module that is imported, or downloaded, only when needed."""

import re
from collections.abc import Collection
from typing import NamedTuple, Protocol

from puzzle.core.tasks import Task
from puzzle.errors import PuzzleError
from puzzle.formats.files import signatures
from puzzle.formats.lists import Source, detect_file_suffix
from puzzle.formats.text.fences import FenceScanner


class InputFile(NamedTuple):
    stem: str
    suffix: str  # lowercase, with its dot
    data: bytes
    text: str = ""  # the decoded `data` with "\n" line endings, or "" for an archive
    encoding: str = ""


class ReaderModule(Protocol):
    def read_sources(self, file: InputFile) -> Task[list[Source]]:
        """Return the sources of `file` for `lists.read`. Raises PuzzleError."""


class FileReader(NamedTuple):
    module: str
    suffixes: tuple[str, ...] = ()
    pattern: str = ""  # matches a member name of an archive, or text outside code fences
    keyword: str = ""  # a substring of every match of `pattern`, which is faster to search for


WORKBOOK = FileReader("puzzle.formats.files.workbook", (".xlsx", ".xlsm"), r"xl/workbook\.xml")
PLAIN_TEXT = FileReader("puzzle.formats.files.plain_text", (".txt", ".csv", ".tsv"))
MARKDOWN = FileReader("puzzle.formats.files.markdown_page", (".md",))
MOODLE = FileReader("puzzle.formats.files.moodle_bank", (".gift", ".xml"))
ARCHIVE_READERS = (
    WORKBOOK,
    FileReader("puzzle.formats.files.word.document", (".docx",), r"word/document\d*\.xml"),
    FileReader("puzzle.formats.parsons.h5p_package", (".h5p",), r"content/content\.json"),
)
# These are selected by content alone, since their suffixes also belong to unrelated files.
BANK_READERS = (
    FileReader(
        "puzzle.formats.parsons.runestone",
        (".rst",),
        r"(?m)^[ \t]*+(?:\S{1,4}+ ++)?\.\. ++parsonsprob ?::",
        "parsonsprob",
    ),
    FileReader(
        "puzzle.formats.parsons.pretext", (".ptx",), r"<blocks\b[^<>]*+>\s*+<(?:block\b|!--)"
    ),
    FileReader("puzzle.formats.parsons.prairielearn", (".html",), r"<pl-order-blocks\s"),
    FileReader(
        "puzzle.formats.parsons.h5p",
        (".json",),
        r'(?s)\A\s*+\{(?=.*?"taskDescription").*?"paragraphs"\s*+:',
    ),
    FileReader("puzzle.formats.parsons.anki", (), r"\A\s*+#(?:separator|html|\w++ column):"),
)

_CODE_EXTENSIONS = "py js ts java c h cpp cs go rs rb php swift kt r sql sh css lua vb bas"
CODE_SUFFIXES = tuple(f".{extension}" for extension in _CODE_EXTENSIONS.split())
# A line that ends with a semicolon is a statement, such as `::std::exit(0);`.
_GIFT_QUESTION = re.compile(r"^(?:::(?>.*?::).*+(?<!;)$|\$CATEGORY:|// question:)", re.MULTILINE)


def _find_archive_reader(member_names: Collection[str]) -> FileReader | None:
    for reader in ARCHIVE_READERS:
        if any(re.fullmatch(reader.pattern, name) for name in member_names):
            return reader
    return None


def select_archive_reader(member_names: Collection[str]) -> FileReader:
    """Return the reader for a zip archive. Raises PuzzleError if its type is unsupported."""
    if reader := _find_archive_reader(member_names):
        return reader
    raise PuzzleError(signatures.get_archive_error_code(member_names))


def select_zipped_tables(member_names: Collection[str]) -> list[str]:
    """Return the names of the CSV and TSV members, unless the archive is a document."""
    if _find_archive_reader(member_names):
        return []
    return [name for name in member_names if re.fullmatch(r"(?i)(?!__MACOSX/).*\.[ct]sv", name)]


def select_text_reader(suffix: str, text: str) -> FileReader:
    """Return the reader for `text`, which is the content of a file with `suffix`."""
    if suffix in CODE_SUFFIXES or not text.strip():
        return PLAIN_TEXT
    detected_suffix = detect_file_suffix(text)
    if detected_suffix in MOODLE.suffixes or suffix == ".gift":
        return MOODLE
    if reader := find_bank_reader(text):
        return reader
    if suffix == ".xml" and re.search(r"<quiz\b", text):
        return MOODLE
    if "{" in text and _GIFT_QUESTION.search(_remove_fenced_code(text)):
        return MOODLE
    return MARKDOWN if suffix == ".md" and _is_markdown(text) else PLAIN_TEXT


def _is_markdown(text: str) -> bool:
    """Return False if `text` has no fence, and has cells or code that Markdown would change."""
    has_fence = "```" in text or "~~~" in text
    return has_fence or not ("@kind code" in text or re.search(r"\t(?<=\S\t)", text))


def find_bank_reader(text: str) -> FileReader | None:
    """Return the member of `BANK_READERS` that recognizes `text`, if any."""
    if "\n@kind code" in f"\n{text}":
        return None
    unfenced_text = _remove_fenced_code(text)
    candidates = (reader for reader in BANK_READERS if reader.keyword in unfenced_text)
    return next((reader for reader in candidates if re.search(reader.pattern, unfenced_text)), None)


def _remove_fenced_code(text: str) -> str:
    if "```" not in text:
        return text
    scanner = FenceScanner()
    return "\n".join(line for line in text.split("\n") if scanner.scan_line(line) == "text")
