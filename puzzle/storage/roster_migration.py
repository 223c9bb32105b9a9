"""Migration of the rosters that release 0.2 stored with each quiz."""

from contextlib import suppress

from puzzle.core import roster
from puzzle.core.search import finish
from puzzle.errors import PuzzleError
from puzzle.formats.roster_text import read_roster_text
from puzzle.storage.legacy_records import find_unmigrated_rosters
from puzzle.storage.library import Library
from puzzle.storage.roster_library import RosterLibrary


def migrate_rosters(library: Library) -> None:
    """Import each per-quiz roster only once, so that a pupil who is then removed stays removed."""
    rosters = RosterLibrary(library)
    for digest, roster_text in find_unmigrated_rosters(library).items():
        stored = rosters.get_roster()
        with suppress(PuzzleError):
            new_entries = finish(read_roster_text(roster_text))
            stored = stored.with_entries(roster.add_entries(stored.entries, new_entries))
        digests = tuple(sorted((*stored.migrated_digests, digest)))
        with suppress(PuzzleError):  # A later release's roster is never modified.
            rosters.put_roster(stored._replace(migrated_digests=digests))
