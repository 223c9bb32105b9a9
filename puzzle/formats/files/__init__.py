"""Converts the bytes of a file to sources for `lists.read`. See docs/files.md.

This package imports no reader and no library. `readers` selects the module for each file type.
"""

import posixpath
from collections.abc import Iterator
from dataclasses import replace
from importlib import import_module
from typing import cast

from puzzle import limits
from puzzle.core.search import finish
from puzzle.core.tasks import Task
from puzzle.errors import PuzzleError
from puzzle.formats.files import decoding, readers, signatures
from puzzle.formats.files.readers import FileReader, InputFile, ReaderModule
from puzzle.formats.lists import Notice, Source
from puzzle.formats.text import check_length
from puzzle.formats.text.lexer import normalize_newlines

ENCODINGS = decoding.ENCODINGS

_ARCHIVE_MODULE = "puzzle.formats.files.archive"
_ARCHIVE_SUFFIXES = tuple(
    suffix for reader in readers.ARCHIVE_READERS for suffix in reader.suffixes
)
# Moodle XML contains an entire question bank, with embedded images.
_LARGE_SUFFIXES = (*_ARCHIVE_SUFFIXES, ".xml")
# A site takes every file with one of these suffixes as a puzzle.
PUZZLE_SUFFIXES = (
    *readers.PLAIN_TEXT.suffixes,
    *readers.MARKDOWN.suffixes,
    *readers.MOODLE.suffixes,
    *_ARCHIVE_SUFFIXES,
)
# A site takes a file with one of these suffixes only if `is_question_bank` accepts it.
BANK_SUFFIXES = tuple(suffix for reader in readers.BANK_READERS for suffix in reader.suffixes)


def check_size(name: str, size: int) -> None:
    """Raise PuzzleError if `size`, in bytes, exceeds the limit for the file type of `name`."""
    _, suffix = _split_name(name)
    max_size = limits.MAX_WORKBOOK_BYTES if suffix in _LARGE_SUFFIXES else limits.MAX_TEXT_BYTES
    if size > max_size:
        # An unsupported type is reported first, because a smaller file would also be rejected.
        signatures.check_suffix(suffix)
        raise PuzzleError("file_too_large", megabytes=max_size // limits.MEGABYTE)


def open_file(name: str, data: bytes, encoding: str = "", as_code: bool = False) -> list[Source]:
    """Return the sources of a file: one for a text, one per sheet, or one per batch of a bank.

    An empty `encoding` is detected. With `as_code`, a web page, JSON or XML is read as code
    instead of being rejected. Raises PuzzleError.
    """
    return finish(open_steps(name, data, encoding, as_code))


def open_steps(
    name: str, data: bytes, encoding: str = "", as_code: bool = False
) -> Task[list[Source]]:
    """Task version of `open_file`."""
    signatures.check_content(data)
    check_size(name, len(data))
    file, reader = _identify_file(name, data, encoding)
    yield 0
    error_code = (
        signatures.get_text_error_code(file.suffix, file.text)
        if reader == readers.PLAIN_TEXT and file.suffix not in readers.CODE_SUFFIXES
        else ""
    )
    if error_code and not as_code:
        raise PuzzleError(error_code)
    if error_code:
        sources = [Source(file.stem, file.text, shape="code")]
    else:
        sources = yield from _import_reader(reader).read_sources(file)
    is_guessed = file.encoding and not (encoding or file.encoding.startswith("utf"))
    encoding_notices = (Notice(file.encoding),) if is_guessed else ()
    sources = [
        replace(source, notices=encoding_notices + source.notices, encoding=file.encoding)
        for source in sources
        if source.text.strip()
    ]
    if not sources:
        raise PuzzleError("file_empty")
    for source in sources:
        check_length(source.text)
    return sources


def extract_text(data: bytes) -> Task[str]:
    """Return all text in a file, including hidden cells and zipped CSV. Raises PuzzleError."""
    signatures.check_content(data)
    if tables := _read_zipped_tables(data):
        return "\n".join(decoding.decode(table)[0] for table in tables)
    file, reader = _identify_file("", data)
    if reader == readers.WORKBOOK:
        from puzzle.formats.files import workbook  # noqa: PLC0415

        return (yield from workbook.read_text(data))
    if reader in readers.ARCHIVE_READERS:
        sources = yield from _import_reader(reader).read_sources(file)
        return "\n".join(source.text for source in sources)
    return file.text


def is_question_bank(data: bytes) -> bool:
    """Return True if `data` is text that one of `readers.BANK_READERS` recognizes."""
    try:
        text, _ = decoding.decode(data)
    except PuzzleError:
        return False
    return readers.find_bank_reader(text) is not None


def iter_required_modules(name: str, data: bytes, encoding: str = "") -> Iterator[str]:
    """Yield the modules that `open_steps` and `extract_text` import for a file.

    A module must be importable before the next is requested, since it may be needed to select it.
    Raises PuzzleError.
    """
    signatures.check_content(data)
    if data.startswith(signatures.ZIP_MAGIC):
        yield _ARCHIVE_MODULE
        if tables := _read_zipped_tables(data):
            if not all(map(decoding.detect_unicode, tables)):
                yield decoding.DETECTOR_MODULE
            return
    elif not (encoding or decoding.detect_unicode(data)).startswith("utf"):
        yield decoding.DETECTOR_MODULE
    _, reader = _identify_file(name, data, encoding)
    yield reader.module


def _read_zipped_tables(data: bytes) -> list[bytes]:
    """Return the CSV and TSV files in a plain zip archive, such as Google Forms downloads."""
    if not data.startswith(signatures.ZIP_MAGIC):
        return []
    from puzzle.formats.files import archive  # noqa: PLC0415

    zip_file = archive.open_archive(data)
    with archive.convert_parse_errors():
        names = readers.select_zipped_tables(zip_file.namelist())
        return [archive.read_member(zip_file, name) for name in names]


def _split_name(name: str) -> tuple[str, str]:
    """Return the stem and the lowercase suffix of `name`. pathlib would enlarge the download."""
    stem, suffix = posixpath.splitext(posixpath.basename(name))
    return stem, suffix.lower()


def _import_reader(reader: FileReader) -> ReaderModule:
    return cast(ReaderModule, import_module(reader.module))


def _identify_file(name: str, data: bytes, encoding: str = "") -> tuple[InputFile, FileReader]:
    """Return the file, decoded unless it is an archive, and its reader. Raises PuzzleError."""
    file = InputFile(*_split_name(name), data)
    if data.startswith(signatures.ZIP_MAGIC):
        from puzzle.formats.files import archive  # noqa: PLC0415

        return file, readers.select_archive_reader(archive.open_archive(data).namelist())
    try:
        text, actual_encoding = decoding.decode(data, encoding)
    except PuzzleError as error:
        signatures.check_suffix(file.suffix)
        is_archive_name = file.suffix in _ARCHIVE_SUFFIXES
        raise PuzzleError("file_damaged" if is_archive_name else error.code) from error
    file = file._replace(text=normalize_newlines(text), encoding=actual_encoding)
    return file, readers.select_text_reader(file.suffix, file.text)
