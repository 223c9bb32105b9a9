"""Builds titled documents from a file, for the site build, the command line and grading."""

import re
from collections.abc import Sequence
from pathlib import PurePath

from puzzle import limits
from puzzle.core.document import Document
from puzzle.core.tasks import Task
from puzzle.errors import PuzzleError
from puzzle.formats import files, lists
from puzzle.formats.file_title import apply_default_title, get_default_title
from puzzle.messages import LANGUAGES

_SITE_STEM = re.compile(
    rf"(?:[0-9]+-(?=.))?(?P<name>.+?)(?:\.(?P<language>{'|'.join(LANGUAGES)}))?"
)


def parse_site_stem(stem: str) -> tuple[str, str]:
    """Return the name and language under which a site publishes a file with this `stem`.

    `01-life.ja` gives `("life", "ja")`, and `life` gives `("life", "")`.
    """
    match = _SITE_STEM.fullmatch(stem)
    return (match["name"], match["language"] or "") if match else (stem, "")


def _apply_title(result: lists.ImportResult, default_title: str) -> lists.ImportResult:
    if result.puzzle is None:
        return result
    return result._replace(puzzle=apply_default_title(result.puzzle, default_title))


def _title_parts(
    sources: Sequence[lists.Source], results: Sequence[lists.ImportResult]
) -> list[lists.ImportResult]:
    """Title each untitled sheet or bank batch with its source's name, as the editor does."""
    return [
        _apply_title(result, source.name.strip())
        for source, result in zip(sources, results, strict=True)
    ]


def merge_results(
    sources: Sequence[lists.Source], results: Sequence[lists.ImportResult], default_title: str
) -> lists.ImportResult:
    """Merge the import `results` of a file's `sources` into one titled document, or an error."""
    return _apply_title(lists.as_set(sources, results, default_title), default_title)


def merge_or_split_results(
    sources: Sequence[lists.Source], results: Sequence[lists.ImportResult], default_title: str
) -> list[lists.ImportResult]:
    """Like `merge_results`, but return one result per source above `limits.MAX_QUESTIONS`."""
    question_count = sum(len(result.puzzle.questions) for result in results if result.puzzle)
    if question_count > limits.MAX_QUESTIONS and len(results) > 1:
        return _title_parts(sources, results)
    return [merge_results(sources, results, default_title)]


def load_candidates(file_name: str, data: bytes) -> Task[list[Document]]:
    """Return every document that a file may have been shared as, with the default one first.

    The candidates are the whole file and each of its sources. An untitled one is returned with
    each title that it can have: its default title, its name on a site, and none.
    Raises PuzzleError if no source can be imported.
    """
    sources = yield from files.open_steps(file_name, data, as_code=True)
    results = [lists.read(source) for source in sources]
    site_name, _ = parse_site_stem(PurePath(file_name).stem)
    merged = merge_results(sources, results, get_default_title(file_name))
    candidates = [merged, *_title_parts(sources, results), *results]
    if merged.puzzle:
        candidates.append(merge_results(sources, results, site_name.strip()))
    documents: list[Document] = []
    for candidate in candidates:
        if candidate.puzzle and candidate.puzzle not in documents:
            documents.append(candidate.puzzle)
    if not documents:
        raise merged.error or PuzzleError("list_empty")
    return documents
