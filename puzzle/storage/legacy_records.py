"""Detects the records of earlier releases. Their migrations are downloaded only if needed."""

from puzzle.storage import keys, serialization
from puzzle.storage.journal import LocalStore
from puzzle.storage.library import Library
from puzzle.storage.pictures import compute_digest
from puzzle.storage.roster_library import RosterLibrary

_EMPTY_ROSTER_FIELD = '"roster":""'


def has_version_1_drafts(library: Library, store: LocalStore) -> bool:
    """Return True if `library`, or the journal in `store`, has a draft that needs `migrations`."""
    values = [
        *map(library.get_packed, library.list_keys(keys.DRAFT_PREFIX)),
        *map(store.get, store.list_keys(keys.DRAFT_PREFIX)),
    ]
    return any(map(serialization.is_version_1, values))


def find_unmigrated_rosters(library: Library) -> dict[str, str]:
    """Return, by digest, the per-quiz rosters of release 0.2 that the roster has not imported."""
    records = (
        library.read_record(key)
        for key in library.list_keys(keys.RESULTS_PREFIX)
        if _EMPTY_ROSTER_FIELD not in library.get_packed(key)  # This avoids parsing most records.
    )
    texts = [stored.roster for stored in records if stored and stored.roster]
    rosters = {compute_digest(text)[:12]: text for text in texts}
    migrated_digests = RosterLibrary(library).get_roster().migrated_digests
    return {digest: text for digest, text in rosters.items() if digest not in migrated_digests}
