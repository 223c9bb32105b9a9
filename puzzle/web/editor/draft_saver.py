"""Saves the editor's draft after each change, and keeps its id in the URL."""

from collections.abc import Callable

import js

from puzzle.editor.draft import Draft
from puzzle.editor.session import Session
from puzzle.storage.draft_library import OpenDraft
from puzzle.web.browser.scope import Scope

_SAVE_DELAY_MS = 400


class DraftSaver:
    def __init__(
        self,
        scope: Scope,
        session: Session,
        open_draft: OpenDraft,
        get_draft: Callable[[], Draft],
        on_save: Callable[[], None],
        on_fork: Callable[[], None],
    ) -> None:
        """`on_fork` is called if the draft is saved as a copy, since another tab changed it."""
        self._session = session
        self._open_draft = open_draft
        self._get_draft = get_draft
        self._on_save = on_save
        self._on_fork = on_fork
        self._needs_save = False
        self._draft_id_in_url: str | None = None
        self._save_timer = scope.create_timer(self.save_and_update_url)
        # Capturing, so that the save precedes the library's check for pending writes.
        scope.add_listener(js.window, "beforeunload", lambda _: self._save_draft(), capture=True)
        scope.add_listener(js.window, "pagehide", lambda _: self._save_draft())
        scope.add_listener(js.document, "visibilitychange", lambda _: self._save_draft())
        scope.add_cleanup(self._save_draft)

    def record_change(self) -> None:
        """Mark the session's draft as unsaved, after saving any draft that a file has replaced."""
        session = self._session
        if session.closed_drafts:
            self._save_draft(session.closed_drafts.pop())
            if session.import_job and not self._open_draft.id:
                # The closed draft was never edited or saved, so the report need not mention it.
                session.import_job.starts_new_draft = False
            self._open_draft = OpenDraft(self._open_draft.library)
        if self._open_draft.id or session.history.undo_stack:
            self._needs_save = True

    def schedule_save(self) -> None:
        if self._open_draft.id:
            self._save_timer.schedule_after(_SAVE_DELAY_MS)
        else:
            self.save_and_update_url()  # Immediately, so that a reload reopens the new draft.

    def save_and_update_url(self) -> None:
        self._save_draft()
        self._on_save()
        draft_id = "" if self._get_draft().is_empty else self._open_draft.id
        if self._open_draft.id and draft_id != self._draft_id_in_url:
            self._draft_id_in_url = draft_id
            js.history.replaceState(None, "", f"#edit/{draft_id}".rstrip("/"))

    def _save_draft(self, draft: Draft | None = None) -> None:
        """Store `draft`, by default the current one, if it has unsaved changes."""
        draft = draft or self._get_draft()
        saved = self._open_draft.saved
        if self._needs_save and not (saved and saved.draft == draft and not saved.is_unverified):
            is_forked = self._open_draft.save_draft(draft)
            if is_forked:
                self._on_fork()
        self._needs_save = False
