"""The teacher's records, as a write-behind cache of a `Database`.

Reads and writes are synchronous, and act on memory. A write is pending until
`synchronize_records` has committed it, so the pages work where the database is denied or full.
"""

import asyncio
from collections.abc import Callable, Collection, Mapping
from typing import Any, NamedTuple

from puzzle.errors import PuzzleError
from puzzle.storage import pictures, record_types
from puzzle.storage.database import Database, DatabaseError, Writes
from puzzle.storage.version_vectors import generate_id


class _PendingWrite(NamedTuple):
    base: str  # the value that it replaces; the database has another if a second tab wrote first
    value: str  # empty for a deletion


def _resolve_write(records: Mapping[str, str], key: str, write: _PendingWrite) -> Mapping[str, str]:
    """Return the writes that apply `write` to `records`, and keep another tab's changes."""
    if records.get(key, "") == write.base:
        return {key: write.value}
    if not write.value:
        return {}
    return record_types.compute_merge(lambda name: records.get(name, ""), key, write.value)


class Library:
    """`on_write` follows each write. It must schedule synchronization and show `failure`."""

    def __init__(self, database: Database, on_write: Callable[[], object] = lambda: None) -> None:
        self.database = database
        self.writer_id = generate_id()
        self.failure = ""  # as in DatabaseError, or empty if the last synchronization succeeded
        self.deleted: dict[str, str] = {}  # values by key, kept for Undo until the page closes
        self._on_write = on_write
        self._lock = asyncio.Lock()
        # These values hold references to `_pictures` in place of data URLs.
        self._committed: dict[str, str] = {}
        self._pending: dict[str, _PendingWrite] = {}
        self._pictures: dict[str, str] = {}
        self._parse_cache: dict[str, tuple[str, Any]] = {}

    # Reading

    @property
    def pending_keys(self) -> list[str]:
        return list(self._pending)

    def list_keys(self, prefix: str = "") -> list[str]:
        all_keys = sorted({*self._committed, *self._pending})
        return [key for key in all_keys if key.startswith(prefix) and self.get_packed(key)]

    def get_packed(self, key: str) -> str:
        """Return the value of `key` with references for its pictures, or "" if there is none."""
        return self._pending[key].value if key in self._pending else self._committed.get(key, "")

    def get(self, key: str) -> str:
        return pictures.inline_pictures(self.get_packed(key), self._pictures)

    def get_pictures(self, picture_ids: Collection[str]) -> dict[str, str]:
        return {name: data for name, data in self._pictures.items() if name in picture_ids}

    def read_record(self, key: str) -> Any:
        """Return the parsed value of `key`, or None if it is missing or unreadable."""
        packed = self.get_packed(key)
        if not packed:
            return None
        cached_value, record = self._parse_cache.get(key, ("", None))
        # An unreadable value is parsed again, because its migration may have been loaded since.
        if cached_value != packed or record is None:
            record = record_types.parse_value(key, self.get(key))
            self._parse_cache[key] = (packed, record)
        return record

    def read_records(self, prefix: str) -> dict[str, Any]:
        """Return the readable records under `prefix`, by the rest of their keys."""
        records = {
            key.removeprefix(prefix): self.read_record(key) for key in self.list_keys(prefix)
        }
        return {name: record for name, record in records.items() if record is not None}

    def count_unreadable(self, prefix: str = "") -> int:
        return sum(self.read_record(key) is None for key in self.list_keys(prefix))

    def includes_value(self, key: str, value: str) -> bool:
        """Return True if merging `value` under `key` would change nothing."""
        packed, new_pictures = pictures.extract_pictures(value)
        known_pictures = self.get_pictures(new_pictures)
        is_intact = known_pictures.items() <= new_pictures.items()
        return is_intact and not record_types.compute_merge(self.get_packed, key, packed)

    # Writing

    def put_value(self, key: str, value: str) -> None:
        """Replace the value of `key`. Raise PuzzleError if the present one is unreadable."""
        if self.get_packed(key) and self.read_record(key) is None:
            raise PuzzleError("record_newer")
        self._queue_write(key, self._pack_value(value))

    def merge_value(self, key: str, value: str) -> bool:
        """Merge `value` by the rule of its record type. Return True if anything changed."""
        writes = record_types.compute_merge(self.get_packed, key, self._pack_value(value))
        for written_key, packed in writes.items():
            self._queue_write(written_key, packed)
        return bool(writes)

    def delete_value(self, key: str) -> None:
        if self.read_record(key) is not None:
            self.deleted[key] = self.get(key)
            self._queue_write(key, "")

    def undelete_value(self, key: str) -> None:
        if key in self.deleted:
            self.merge_value(key, self.deleted.pop(key))

    def _pack_value(self, value: str) -> str:
        packed, new_pictures = pictures.extract_pictures(value)
        self._pictures |= new_pictures
        return packed

    def _queue_write(self, key: str, packed: str) -> None:
        if packed == self.get_packed(key):
            return
        base = self._pending[key].base if key in self._pending else self._committed.get(key, "")
        self._pending[key] = _PendingWrite(base, packed)
        self._on_write()

    # Synchronization

    async def synchronize_records(self) -> None:
        """Commit the pending writes, read other tabs' writes, and set `failure`."""
        async with self._lock:
            failure = await self._try_commit(self.pending_keys)
            if failure == "full":
                # Commit what fits. Deletions are shortest, so they free their space first.
                failures = [await self._try_commit([])]
                for key in sorted(self._pending, key=lambda key: len(self.get_packed(key))):
                    failures.append(await self._try_commit([key]))
                failure = max(failures)
            self.failure = failure

    async def _try_commit(self, keys: Collection[str]) -> str:
        try:
            await self._commit_writes({key: self._pending[key] for key in keys})
        except DatabaseError as error:
            return error.failure
        return ""

    async def _commit_writes(self, batch: Mapping[str, _PendingWrite]) -> None:
        records: dict[str, str] = {}
        used_ids: set[str] = set()

        def apply_batch(stored: Mapping[str, str], stored_ids: Collection[str]) -> Writes:
            records.update(stored)
            for key, write in batch.items():
                records.update(_resolve_write(records, key, write))
            used_ids.update(pictures.find_picture_ids(records.values()))
            changed = {key: value for key, value in records.items() if value != stored.get(key, "")}
            unused_ids = set(stored_ids) - used_ids if changed else set()
            new_pictures = self.get_pictures(used_ids.difference(stored_ids))
            return Writes(changed, dict.fromkeys(unused_ids, "") | new_pictures)

        await self.database.run_transaction(apply_batch)
        if missing_ids := used_ids - self._pictures.keys():
            self._pictures |= await self.database.read_pictures(missing_ids)
        self._committed = records
        for key, write in batch.items():
            if self._pending[key] is write:
                del self._pending[key]
            else:  # The key was written again during the transaction.
                self._pending[key] = self._pending[key]._replace(base=write.value)
