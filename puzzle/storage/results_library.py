"""The assignments in the library. Each is stored under the quiz id of its first version."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from time import time

from puzzle.core.document import Document
from puzzle.errors import PuzzleError
from puzzle.formats import result_code, text
from puzzle.formats.quiz_versions import VersionMatch, match_versions
from puzzle.storage import keys, serialization
from puzzle.storage.library import Library
from puzzle.storage.results import StoredResults
from puzzle.storage.version_vectors import generate_id

type ResultsUpdate = Callable[[StoredResults], StoredResults]

_WORD_OR_SKIPPED = re.compile(r"^@[a-z-]+|(data:[^\s)]+|\w+)", re.MULTILINE)
_MIN_SHARED_WORD_FRACTION = 0.25


def _collect_words(quiz_text: str) -> set[str]:
    """Return the words and pictures of `quiz_text`, without the names of its settings."""
    return set(_WORD_OR_SKIPPED.findall(quiz_text.casefold())) - {""}


class ResultsLibrary:
    """A method that writes raises PuzzleError if a later release has stored that quiz's results."""

    def __init__(self, library: Library) -> None:
        self._library = library

    def get(self, quiz_id: str) -> StoredResults | None:
        stored: StoredResults | None = self._library.read_record(keys.get_results_key(quiz_id))
        return stored

    def get_all_results(self) -> dict[str, StoredResults]:
        """Return the readable results by quiz id, most recently changed first."""
        entries = self._library.read_records(keys.RESULTS_PREFIX).items()
        return dict(sorted(entries, key=lambda entry: -entry[1].modified_at))

    def index_quiz_ids(self) -> dict[str, str]:
        """Return the id of the assignment for each quiz id that a code may have."""
        all_results = self.get_all_results()
        assignment_ids: dict[str, str] = {}
        for assignment_id, stored in reversed(all_results.items()):
            with suppress(PuzzleError):
                assignment_ids |= dict.fromkeys(stored.list_quiz_ids(), assignment_id)
        return assignment_ids

    def iterate_matches(
        self, document: Document, skipped_id: str = ""
    ) -> Iterator[tuple[str, VersionMatch | None]]:
        """Yield each assignment that resembles `document`: its id, and how its key matches."""
        others = self.get_all_results()
        others.pop(skipped_id, None)
        words = _collect_words(text.write(document)) if others else set()
        for assignment_id, stored in others.items():
            shared_words = words & _collect_words(stored.quiz_text)
            if len(shared_words) >= _MIN_SHARED_WORD_FRACTION * len(words):
                with suppress(PuzzleError):
                    yield assignment_id, match_versions(stored.parse_quiz(), document)

    def find_quiz_id(self, document: Document) -> str:
        """Return the id of the assignment that `document` is certainly a version of.

        If there is none, return the id under which it would be stored.
        """
        quiz_ids = result_code.compute_quiz_ids(document)
        for assignment_id, stored in self.get_all_results().items():
            if not set(quiz_ids).isdisjoint(stored.quiz_ids or [assignment_id]):
                return assignment_id
        for assignment_id, match in self.iterate_matches(document):
            if match and match.is_certain:
                return assignment_id
        return self._get_unused_id(quiz_ids[0])

    def _get_unused_id(self, quiz_id: str) -> str:
        """Return `quiz_id`, unless an assignment from which it was separated still has it."""
        return generate_id() if self.get(quiz_id) else quiz_id

    def add_quiz(self, document: Document, title: str, is_sent: bool = True) -> str:
        """Add `document` to its assignment as the version that grades, and return that one's id.

        A version that was not sent never replaces the key of one that was.
        """
        quiz_id = self.find_quiz_id(document)
        stored = self.get(quiz_id)
        if stored and stored.is_sent and not is_sent:
            if result_code.compute_quiz_id(document) not in stored.list_quiz_ids():
                self._put_results(quiz_id, stored.with_other_version(document))
            return quiz_id
        stored = stored or StoredResults("", "", 0)
        self._put_results(quiz_id, stored.with_quiz(document, title)._replace(is_sent=is_sent))
        return quiz_id

    def add_version(self, document: Document, title: str) -> str:
        """Like `add_quiz`, but keep the key of an assignment that has been sent."""
        quiz_id = self.find_quiz_id(document)
        stored = self.get(quiz_id)
        if not (stored and stored.is_sent):
            return self.add_quiz(document, title)
        self._put_results(quiz_id, stored.with_other_version(document))
        return quiz_id

    def add_codes(self, quiz_id: str, codes: Sequence[str]) -> None:
        """Add `codes`, which prove that the quiz was sent. Raises PuzzleError if too many."""
        self.update_results(quiz_id, lambda stored: stored.with_codes(codes)._replace(is_sent=True))

    def join_assignments(self, quiz_id: str, other_id: str) -> None:
        """Move the versions, codes and decisions of `other_id` to `quiz_id`, whose key stays."""
        stored = self.get(quiz_id)
        other = self.get(other_id)
        if not (stored and other):
            return
        joined = stored.with_versions([*stored.parse_versions(), *other.parse_versions()])
        joined = joined.with_codes(other.codes)
        joined = joined.with_decisions([*stored.list_decisions(), *other.list_decisions()])
        allowed_codes = (*stored.allowed_codes, *other.allowed_codes)
        self._put_results(quiz_id, joined._replace(allowed_codes=allowed_codes))
        self.delete_results(other_id)

    def separate_version(self, quiz_id: str, version_index: int, title: str) -> str:
        """Move a version and its codes from `quiz_id` to a new assignment, and return its id.

        Versions with the same quiz id move together. It must differ from that of the key.
        """
        stored = self.get(quiz_id)
        assert stored
        versions = stored.parse_versions()
        moved_id = versions[version_index].quiz_ids[0]
        moved = StoredResults("", title, 0, allowed_codes=stored.allowed_codes).with_versions(
            version for version in versions if version.quiz_ids[0] == moved_id
        )
        codes = [code for code in stored.codes if result_code.read_quiz_id(code) in moved.quiz_ids]
        remaining = stored.without_codes(codes).with_versions(
            version for version in versions if version.quiz_ids[0] != moved_id
        )
        new_id = self._get_unused_id(moved_id)
        self._put_results(new_id, moved.with_codes(codes).with_decisions(stored.list_decisions()))
        self._put_results(quiz_id, remaining)
        return new_id

    def update_results(self, quiz_id: str, update: ResultsUpdate) -> None:
        if stored := self.get(quiz_id):
            self._put_results(quiz_id, update(stored))

    def delete_results(self, quiz_id: str) -> None:
        self._library.delete_value(keys.get_results_key(quiz_id))
        self._library.delete_value(keys.get_marks_key(quiz_id))

    def undelete_results(self, quiz_id: str) -> None:
        self._library.undelete_value(keys.get_results_key(quiz_id))

    def _put_results(self, quiz_id: str, stored: StoredResults) -> None:
        previous = self.get(quiz_id)
        if stored == previous:
            return
        # The time increases even if another device's clock is ahead, because merging compares it.
        modified_at = max(int(time() * 1000), stored.modified_at + 1)
        if not previous or stored.quiz_text != previous.quiz_text:
            stored = stored._replace(quiz_changed_at=modified_at)
        value = serialization.serialize_record(stored._replace(modified_at=modified_at))
        self._library.put_value(keys.get_results_key(quiz_id), value)
