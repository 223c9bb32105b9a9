"""The tab's one `Library`. It commits each write, and warns for as long as any is not stored."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

import js
from pyodide.ffi import JsException

from puzzle.errors import PuzzleError
from puzzle.storage import backup, journal, legacy_records
from puzzle.storage.library import Library
from puzzle.web.browser import clipboard, packs, solving
from puzzle.web.browser.context import Context
from puzzle.web.browser.dom import Js, create_button, create_element, set_text
from puzzle.web.browser.scope import Scope
from puzzle.web.storage.indexed_database import IndexedDatabase

_CHANNEL_NAME = "narabe-library"


class LibraryService:
    """Lives as long as the tab, so that a write outlasts the page that made it."""

    def __init__(self, context: Context) -> None:
        self.context = context
        self._scope = scope = Scope(self._on_unexpected_error)
        self.library = Library(IndexedDatabase(scope), self._on_write)
        # Each caller reports a failed write itself, from the value that `set` returns.
        self.store = context.store.create_writer(lambda _: None)
        self._subscribers: list[Callable[[], object]] = []
        self._sync_task: asyncio.Task[None] | None = None
        self._needs_sync = False
        self._is_hidden = False
        self._has_requested_persistence = False
        self._message = create_element("p", role="alert")
        self._backup_button = create_button("", "backup")
        self._retry_button = create_button("", "retry")
        self._banner = create_element(
            "div.banner.storage-warning", self._message, self._backup_button, self._retry_button
        )
        scope.bind_actions(
            self._banner, {"backup": self.download_backup, "retry": self.flush_writes}
        )
        self._channel = js.BroadcastChannel.new(_CHANNEL_NAME)
        scope.add_listener(self._channel, "message", lambda _: self._request_sync())
        scope.add_listener(js.window, "beforeunload", self._on_before_unload)
        scope.add_listener(js.window, "pagehide", lambda _: self._set_hidden(True))
        scope.add_listener(js.window, "pageshow", lambda _: self._set_hidden(False))
        scope.add_listener(
            js.document, "visibilitychange", lambda _: self._set_hidden(js.document.hidden)
        )
        self._download_error: PuzzleError | None = None
        self._load_task = scope.create_task(self._load_library())

    @property
    def warning(self) -> str:
        """The message for `library.failure`, or "" if there is no failure."""
        failure = self.library.failure
        return failure and self.context.translate(f"library.{failure}")

    @property
    def has_unsaved_work(self) -> bool:
        return bool(self.library.failure and self.library.pending_keys)

    def add_subscriber(self, scope: Scope, callback: Callable[[], object]) -> None:
        """Call `callback` after each synchronization or backup, until `scope` closes."""

        def call_subscriber() -> None:
            scope.call_guarded(callback)

        self._subscribers.append(call_subscriber)
        scope.add_cleanup(lambda: self._subscribers.remove(call_subscriber))

    async def flush_writes(self) -> None:
        """Wait until every write so far is committed or has failed."""
        await asyncio.wait([self._request_sync()])  # Unlike `await`, this never cancels the task.

    def download_backup(self) -> None:
        store = self.store
        iso_date = js.Date.new().toLocaleDateString("sv")  # The Swedish locale uses ISO 8601.
        contents = backup.write_backup(self.library, store)
        clipboard.download_text(f"narabe-{iso_date}", ".json", contents)
        backup.mark_backed_up(self.library, store)
        self._notify_subscribers()

    def render_banner(self) -> None:
        if not self.warning:
            self._banner.remove()
            return
        if not self._banner.isConnected:
            js.document.querySelector("main").before(self._banner)
        set_text(self._message, self.warning)
        set_text(self._backup_button.firstChild, self.context.translate("my_puzzles.backup"))
        set_text(self._retry_button.firstChild, self.context.translate("library.retry"))

    async def wait_until_loaded(self) -> None:
        """Raises PuzzleError if a migration cannot be downloaded. The next call retries."""
        if self._download_error:
            self._download_error = None
            self._load_task = self._scope.create_task(self._load_library())
        if not self._load_task.done():  # Suspending would end the gesture that allows a copy.
            await asyncio.wait([self._load_task])
        if self._download_error:
            raise self._download_error

    async def load_draft_migration(self) -> None:
        """Download the code that parses version 1 drafts. Raises PuzzleError."""
        await packs.load_module(self.context.loader, "puzzle.storage.migrations")

    async def migrate_rosters(self) -> None:
        """Import any per-quiz rosters of release 0.2. Raises PuzzleError if a download fails."""
        if legacy_records.find_unmigrated_rosters(self.library):
            await packs.load_module(self.context.loader, "puzzle.storage.roster_migration")
            from puzzle.storage import roster_migration  # noqa: PLC0415

            roster_migration.migrate_rosters(self.library)

    async def _load_migration_if_needed(self) -> None:
        if legacy_records.has_version_1_drafts(self.library, self.store):
            await self.load_draft_migration()

    async def _load_library(self) -> None:
        await self.library.synchronize_records()
        try:
            await self._load_migration_if_needed()
            await solving.run_task(journal.import_entries(self.library, self.store))
            await self.migrate_rosters()
        except PuzzleError as error:
            self._download_error = error
            return
        if self.library.pending_keys:
            await self.flush_writes()
        await journal.remove_committed_entries(self.library, self.store)
        self._channel.postMessage("")  # The previous page may have closed before it could post.

    def _on_write(self) -> None:
        if self._is_hidden:
            journal.write_entries(self.library, self.store)
        self._request_sync()

    def _request_sync(self) -> asyncio.Task[None]:
        self._needs_sync = True
        if not self._sync_task or self._sync_task.done():
            self._sync_task = self._scope.create_task(self._run_synchronization())
        return self._sync_task

    async def _run_synchronization(self) -> None:
        library = self.library
        while self._needs_sync:
            self._needs_sync = False
            pending_count = len(library.pending_keys)
            journal.remove_deleted_entries(library, self.store)
            await library.synchronize_records()
            # Two tabs whose writes both fail must not notify each other in an infinite loop.
            if pending_count and (not library.failure or len(library.pending_keys) < pending_count):
                self._channel.postMessage("")
                self._request_persistence()
                if journal.has_own_entries(library, self.store):
                    await journal.remove_committed_entries(library, self.store)
            with suppress(PuzzleError):  # Another tab's version 1 draft is unreadable until then.
                await self._load_migration_if_needed()
            self.render_banner()
            self._notify_subscribers()

    def _notify_subscribers(self) -> None:
        for call_subscriber in list(self._subscribers):
            call_subscriber()

    def _request_persistence(self) -> None:
        if not self._has_requested_persistence:
            self._has_requested_persistence = True
            with suppress(AttributeError, JsException):  # `navigator.storage` requires HTTPS.
                js.navigator.storage.persist()

    def _set_hidden(self, is_hidden: bool) -> None:
        """A hidden page may be closed with no further event, and may have missed messages."""
        self._is_hidden = is_hidden
        if is_hidden:
            journal.write_entries(self.library, self.store)
        else:
            self._request_sync()

    def _on_before_unload(self, event: Js) -> None:
        is_journaled = journal.write_entries(self.library, self.store)
        if self.has_unsaved_work or not is_journaled:
            event.preventDefault()

    def _on_unexpected_error(self, _: Exception) -> None:
        self.library.failure = "denied"
        self.render_banner()


_services: list[LibraryService] = []


async def open_library(context: Context) -> LibraryService:
    """Return the tab's service, with its library loaded. A database failure is shown, not raised.

    Raises PuzzleError if the library needs a migration that cannot be downloaded.
    """
    if not _services:
        _services.append(LibraryService(context))
    [service] = _services
    service.context = context  # The language may have changed.
    await service.wait_until_loaded()
    service.render_banner()
    return service
