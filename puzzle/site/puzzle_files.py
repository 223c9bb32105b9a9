"""Loads puzzle files from disk with the importer's default choices."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from puzzle.core.document import Document
from puzzle.errors import PuzzleError
from puzzle.formats import files, lists
from puzzle.formats.file_title import get_default_title
from puzzle.formats.files import loader
from puzzle.messages import Translator
from puzzle.site import catalogues
from puzzle.site.formula_check import validate_tex_commands


class BadFileError(Exception):
    """Invalid input. The message is one line with the file name, line number and cause."""


@cache
def get_english_translator() -> Translator:
    return Translator("en", catalogues.load_messages("en"))


def open_sources(
    path: Path, encoding: str = "", encoding_flag: str = "", stem: str = "", as_code: bool = False
) -> list[lists.Source]:
    """Return the sources of the file at `path`. Raises BadFileError.

    A decoding error suggests `encoding_flag`, if given. `stem` overrides the stem of `path` in
    the sources' names. `as_code` is passed to `files.open_file`.
    """
    file_name = stem + path.suffix if stem else path.name
    try:
        files.check_size(file_name, path.stat().st_size)
        return files.open_file(file_name, path.read_bytes(), encoding, as_code)
    except OSError as error:
        raise BadFileError(f"{path}: {error.strerror}") from error
    except PuzzleError as error:
        hint = f" ({encoding_flag})" if encoding_flag and error.code == "file_not_text" else ""
        raise BadFileError(
            f"{path}: {get_english_translator().format_error(error)}{hint}"
        ) from error


def load_documents(
    path: Path,
    warnings: list[str],
    transform_text: Callable[[str], str] = str,
    default_title: str | None = None,
) -> list[Document]:
    """Return the file's document, or one per source if it exceeds `limits.MAX_QUESTIONS`.

    Notices and ambiguities are appended to `warnings`. `transform_text` is applied to each source
    before it is imported. `default_title` overrides the title derived from the file name.
    Raises BadFileError.
    """
    sources = open_sources(path, stem=default_title or "")
    if default_title is None:
        default_title = get_default_title(path.name)
    results = [lists.read(replace(source, text=transform_text(source.text))) for source in sources]
    documents = []
    for result in loader.merge_or_split_results(sources, results, default_title):
        documents.append(require_document(path, sources, result))
        warnings += (f"{path}: {message}" for message in _format_diagnostics(result))
    return documents


def require_document(
    path: Path, sources: Sequence[lists.Source], result: lists.ImportResult, advice: str = ""
) -> Document:
    """Return the document of `result`, which was imported from the `sources` of `path`.

    Raises BadFileError for an import error, followed by `advice`, or for an unknown TeX command.
    """
    format_error = get_english_translator().format_error
    if result.puzzle is None:
        cause = f"{path}: {format_error(result.error or PuzzleError('list_empty'))}"
        raise BadFileError(f"{cause}. {advice}" if advice else cause)
    has_line_numbers = len(sources) == 1 and sources[0].has_original_lines
    try:
        validate_tex_commands(result.puzzle, sources[0].text if has_line_numbers else "")
    except PuzzleError as error:
        raise BadFileError(f"{path}: {format_error(error)}") from error
    return result.puzzle


def _format_diagnostics(result: lists.ImportResult) -> Iterator[str]:
    translate = get_english_translator()
    for code, details in result.notices:
        yield translate(f"notice.{code}", **details)
    for code, details, (default_answer, *_) in result.doubts:
        prompt = translate(f"ambiguity.{code}", **details)
        answer = translate(f"offer.{default_answer.code}", **default_answer.details)
        yield f"{prompt} Taken as: {answer}"
