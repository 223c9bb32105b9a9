"""Resolves the picture files that a puzzle file refers to by relative path."""

import os
import re
import unicodedata
from collections.abc import Iterable, Mapping
from pathlib import Path
from urllib.parse import quote, unquote

from puzzle.formats.site_index import SITE_URL_PLACEHOLDER

SUFFIXES = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".avif", ".svg")

_PICTURE_REFERENCE = re.compile(
    r"(?im)(?P<before>!\[[^\[\]]{0,500}\]\(|^[ \t]*@picture[ \t]+)"
    rf"(?P<name>[^\n:]{{1,255}}?(?:{'|'.join(map(re.escape, SUFFIXES))}))(?=\)|[ \t\r]*$)"
)
_SITE_PATH = re.compile(rf"{re.escape(SITE_URL_PLACEHOLDER)}(pictures/[^\s)]+)")


def _normalize_path(path: Path) -> str:
    """Normalize Unicode and case: macOS stores が as two code points, and cameras write .JPG."""
    return unicodedata.normalize("NFC", os.path.normpath(path)).casefold()


def select_published_files(files: Mapping[str, Path], texts: Iterable[str]) -> dict[str, Path]:
    """Return those of `files`, keyed by site path, that the published `texts` refer to.

    They are sorted, because sw.js lists them and their order of use is a test's answer key.
    """
    paths = {unquote(path) for text in texts for path in _SITE_PATH.findall(text)}
    return {path: files[path] for path in sorted(paths & files.keys())}


class PictureResolver:
    def __init__(self, directory: Path) -> None:
        files = (file for file in sorted(directory.rglob("*")) if file.suffix.lower() in SUFFIXES)
        self._directory = directory
        self._files = {_normalize_path(file): file for file in files if file.is_file()}
        self.referenced_files: dict[str, Path] = {}  # by path in the site

    def resolve_references(self, text: str, file: Path) -> str:
        """Return `text`, read from `file`, with a site URL for each picture that exists."""

        def replace_reference(match: re.Match[str]) -> str:
            if not (picture := self._files.get(_normalize_path(file.parent / match["name"]))):
                return match[0]
            # The path is not content-addressed, so that links survive an edit of the picture.
            path = f"pictures/{picture.relative_to(self._directory).as_posix()}"
            self.referenced_files[path] = picture
            return match["before"] + SITE_URL_PLACEHOLDER + quote(path)

        return _PICTURE_REFERENCE.sub(replace_reference, text)
