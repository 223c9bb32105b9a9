"""The roster in the library. One roster serves every quiz."""

from collections import Counter
from collections.abc import Sequence

from puzzle.core import roster
from puzzle.core.roster import RosterEntry
from puzzle.storage import keys, serialization
from puzzle.storage.library import Library
from puzzle.storage.rosters import StoredRoster


class RosterLibrary:
    """A method that writes raises PuzzleError if a later release has stored the roster."""

    def __init__(self, library: Library) -> None:
        self._library = library

    def get_roster(self) -> StoredRoster:
        stored: StoredRoster = self._library.read_record(keys.ROSTER) or StoredRoster()
        return stored

    def list_class_names(self) -> list[str]:
        return list(filter(None, roster.group_by_class(self.get_roster().entries)))

    def set_entries(self, entries: Sequence[RosterEntry]) -> None:
        self.put_roster(self.get_roster().with_entries(entries))

    def revert_entries(self, before: Sequence[RosterEntry], after: Sequence[RosterEntry]) -> None:
        """Undo the change from `before` to `after`, and keep what another tab has changed since."""
        current = self.get_roster().entries
        added_since = Counter(current) - Counter(after)
        removed_since = set(after) - set(current)
        restored = [entry for entry in before if entry not in removed_since]
        self.set_entries([*restored, *added_since.elements()])

    def set_decision(self, decision_key: str, decision: str) -> None:
        self.put_roster(self.get_roster().with_decision(decision_key, decision))

    def put_roster(self, stored: StoredRoster) -> None:
        self._library.put_value(keys.ROSTER, serialization.serialize_record(stored))
