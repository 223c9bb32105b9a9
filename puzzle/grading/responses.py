"""Reads the files that a teacher supplies: form responses, chat logs and the quiz."""

import re
from pathlib import PurePath

from puzzle import limits
from puzzle.core.document import Document
from puzzle.core.roster import RosterEntry, check_pupil_count
from puzzle.core.tasks import Task
from puzzle.errors import PuzzleError
from puzzle.formats import files
from puzzle.formats.files import loader
from puzzle.formats.roster_text import read_roster_text


def check_size(size: int) -> None:
    """Raise PuzzleError if `size`, in bytes, exceeds `limits.MAX_WORKBOOK_BYTES`."""
    if size > limits.MAX_WORKBOOK_BYTES:
        raise PuzzleError("file_too_large", megabytes=limits.MAX_WORKBOOK_BYTES // limits.MEGABYTE)


def extract_text(data: bytes) -> Task[str]:
    """Return all text in a file of any type that `files` reads. Raises PuzzleError."""
    check_size(len(data))
    return files.extract_text(data)


def read_roster_file(file_name: str, data: bytes) -> Task[list[RosterEntry]]:
    """Return the pupils on the visible sheets of a file that `files` reads. Raises PuzzleError."""
    # As .txt, a CSV file keeps its title row and its `Lee, Ann`, which `files` would split.
    sources = yield from files.open_steps(re.sub(r"(?i)\.csv$", ".txt", file_name), data)
    entries: list[RosterEntry] = []
    for source in sources:
        is_sheet = source.name != PurePath(file_name).stem
        entries += yield from read_roster_text(source.text, source.name if is_sheet else "")
        check_pupil_count(len(entries))
    if not entries:
        raise PuzzleError("roster_empty")
    return entries


def load_quiz_candidates(file_name: str, data: bytes) -> Task[list[Document]]:
    """Return the documents to match against the codes' quiz ids. Raises PuzzleError."""
    return loader.load_candidates(file_name, data)
