"""Collects the puzzles, pictures and site name from the puzzle directories."""

import hashlib
import json
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from puzzle.core.document import Document
from puzzle.errors import PuzzleError
from puzzle.export.homework import has_other_key
from puzzle.formats import files, result_code, text
from puzzle.formats.files import loader
from puzzle.formats.site_index import LADDER_PREFIX
from puzzle.site import pictures, puzzle_files, settings
from puzzle.site.puzzle_files import BadFileError

SAMPLES_PATH = Path(__file__).with_name("samples.json")


class PuzzleCollection(NamedTuple):
    name: str
    tagline: str
    entries: list[dict[str, object]]
    pictures: dict[str, Path]  # by path in the site


def collect_puzzles(directories: Sequence[Path], warnings: list[str]) -> PuzzleCollection:
    """Load every puzzle file in `directories`, and list the user's puzzles before the samples.

    `NN-name.ja.txt` and `NN-name.en.txt` are two languages of the puzzle `name`. A `+` is appended
    to an id that is already in use. Raises BadFileError.
    """
    site_settings = settings.read_settings(directories)
    documents_by_id: dict[str, dict[str, Document]] = {}
    origins: dict[str, tuple[Path, str]] = {}
    user_ids: set[str] = set()
    referenced_pictures: dict[str, Path] = {}
    homework_files: list[tuple[Path, Document]] = []
    for directory in directories:
        picture_resolver = pictures.PictureResolver(directory)
        for path in _find_puzzle_files(directory, warnings):
            if is_sample(path) and not site_settings.samples:
                continue
            name, language = loader.parse_site_stem(path.stem)
            base_id = (path.parent.relative_to(directory) / name).as_posix()
            origin = path.parent, path.stem.removesuffix(f".{language}") + path.suffix
            # The page titles an untitled ladder level with its level number.
            is_level = base_id.startswith(LADDER_PREFIX)
            default_title = "" if is_level else name.strip()
            resolve_pictures = partial(picture_resolver.resolve_references, file=path)
            for document in puzzle_files.load_documents(
                path, warnings, resolve_pictures, default_title
            ):
                puzzle_id = base_id
                while (origins.setdefault(puzzle_id, origin) != origin) or (
                    language in documents_by_id.get(puzzle_id, ())
                ):
                    puzzle_id += "+"
                if not is_level and not is_sample(path):
                    user_ids.add(puzzle_id)
                documents_by_id.setdefault(puzzle_id, {})[language] = _remove_key(document, path)
                if document.homework and not document.is_keyless:
                    homework_files.append((path, document))
        referenced_pictures |= picture_resolver.referenced_files
    if not (user_ids or site_settings.samples):
        raise BadFileError(f"{settings.FILE_NAME}: samples = false, but no list is your own")
    warnings += _find_quiz_id_conflicts(homework_files)
    published_texts = (
        text.write(document)
        for versions in documents_by_id.values()
        for document in versions.values()
    )
    sorted_ids = sorted(documents_by_id, key=lambda puzzle_id: puzzle_id not in user_ids)
    return PuzzleCollection(
        site_settings.name,
        site_settings.tagline,
        [_create_index_entry(puzzle_id, documents_by_id[puzzle_id]) for puzzle_id in sorted_ids],
        pictures.select_published_files(referenced_pictures, published_texts),
    )


def _find_quiz_id_conflicts(homework_files: Iterable[tuple[Path, Document]]) -> Iterator[str]:
    """Yield a warning for each homework that has an earlier one's quiz id but another key."""
    first_files: dict[str, tuple[Path, Document]] = {}
    for path, document in homework_files:
        quiz_id = result_code.compute_quiz_id(document)
        first_path, first_document = first_files.setdefault(quiz_id, (path, document))
        if has_other_key(first_document, document):
            yield (
                f"{path}: has the title and items of {first_path.name} but other answers, so "
                "Results cannot tell their codes apart; give it another title"
            )


def _remove_key(document: Document, path: Path) -> Document:
    """Return what the site may publish of `document`. Raises BadFileError."""
    try:
        return document.without_key()
    except PuzzleError as error:
        message = puzzle_files.get_english_translator().format_error(error)
        raise BadFileError(f"{path}: {message}") from error


def compute_fingerprint(path: Path) -> str:
    """Return a hash of the file's name and content that is independent of its line endings."""
    lines = [path.name.encode(), *path.read_bytes().splitlines()]
    return hashlib.sha256(b"\n".join(lines)).hexdigest()[:12]


def is_sample(path: Path) -> bool:
    """Return True for an unmodified bundled sample. An edited one is a user puzzle."""
    return path.suffix == ".txt" and compute_fingerprint(path) in _load_sample_fingerprints()


@cache
def _load_sample_fingerprints() -> set[str]:
    return set(json.loads(SAMPLES_PATH.read_bytes()).values())


def _find_puzzle_files(directory: Path, warnings: list[str]) -> Iterator[Path]:
    if not directory.is_dir():
        raise BadFileError(f"{directory}: no such folder")
    for path in sorted(directory.rglob("*")):
        is_hidden = any(part.startswith((".", "~$")) for part in path.relative_to(directory).parts)
        if is_hidden or not path.is_file() or path.name.upper().startswith("README"):
            continue
        if _is_puzzle_file(path):
            yield path
        elif path.suffix.lower() not in pictures.SUFFIXES and path.name != settings.FILE_NAME:
            suffixes = ", ".join(files.PUZZLE_SUFFIXES)
            warnings.append(f"{path}: left out; puzzle files end in {suffixes}")


def _is_puzzle_file(path: Path) -> bool:
    suffix = path.suffix.lower()
    if suffix in files.BANK_SUFFIXES:
        return files.is_question_bank(path.read_bytes())
    return suffix in files.PUZZLE_SUFFIXES


def _create_index_entry(puzzle_id: str, versions: dict[str, Document]) -> dict[str, object]:
    """Return the puzzles.json entry for a puzzle's `versions`, which are keyed by language."""
    return {
        "id": puzzle_id,
        "kind": next(iter(versions.values())).questions[0].KIND,
        "titles": {language: document.explicit_title for language, document in versions.items()},
        "math": [language for language, document in versions.items() if document.has_math],
        "texts": {language: text.write(document) for language, document in versions.items()},
    }
