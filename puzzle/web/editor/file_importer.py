"""Imports pastes and files from the browser into the editor session."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

import js

from puzzle.core.tasks import Task, scale_progress
from puzzle.editor.import_job import get_import_shape
from puzzle.editor.session import Session
from puzzle.formats import files, link, lists, pages
from puzzle.formats import text as puzzle_text
from puzzle.formats.files.readers import MOODLE, find_bank_reader
from puzzle.storage.backup import is_backup
from puzzle.web.browser import packs
from puzzle.web.browser.context import Context
from puzzle.web.browser.dom import Js
from puzzle.web.browser.file_readers import load_readers
from puzzle.web.browser.scope import Scope
from puzzle.web.editor.report import ImportReport
from puzzle.web.editor.text_box import Paste
from puzzle.web.editor.waiting import ProgressDialog

_SIGNATURE_BYTE_COUNT = 100
_URL_WITH_FRAGMENT = re.compile(r"https?://[^\s#]*#(\S+)")


class FileImporter:
    def __init__(
        self, scope: Scope, context: Context, session: Session, on_change: Callable[[], None]
    ) -> None:
        self._scope = scope
        self._context = context
        self._session = session
        self._on_change = on_change
        self._file_data = b""  # the last file's bytes, for decoding with another encoding
        # The session may have changed by the time that an import is cancelled.
        self.progress_dialog = ProgressDialog(scope, context.translate, on_cancel=on_change)
        self.report = ImportReport(
            scope,
            context,
            lambda: self.progress_dialog.run_task(self._run_then_render(session.rerun_import())),
            lambda encoding: self.progress_dialog.start(self._change_encoding(encoding)),
        )

    def handle_paste(self, paste: Paste) -> bool:
        """Start importing `paste`. Return False if the browser should insert it as plain text."""
        url_match = _URL_WITH_FRAGMENT.fullmatch((paste.head + paste.text + paste.tail).strip())
        if url_match and link.is_link(url_match[1]):
            js.location.hash = f"edit/{url_match[1]}"
        elif self._session.should_import_paste(paste.head, paste.text, paste.tail):
            self._scope.call_guarded(self._start_paste, paste)
        else:
            return False
        return True

    def _start_paste(self, paste: Paste) -> None:
        suffix = lists.detect_file_suffix(paste.text)
        if suffix not in MOODLE.suffixes and find_bank_reader(paste.text):
            suffix = ".txt"  # A bank's reader is selected by its content.
        if suffix:
            self.progress_dialog.start(self._import_paste_as_file(paste, suffix))
        else:
            puzzle_text.check_length(paste.head + paste.text + paste.tail)
            self.progress_dialog.run_task(self._run_then_render(self._import_paste(paste)))

    def _import_paste(self, paste: Paste) -> Task[None]:
        source = yield from pages.paste_steps(paste.text, paste.html)
        yield from self._session.import_paste(paste.head, paste.text, paste.tail, source)

    async def _import_paste_as_file(self, paste: Paste, suffix: str) -> None:
        """Import pasted Markdown as a paste, and a pasted question bank as a file."""
        decoded = await self._open_sources(f"pasted{suffix}", paste.text.encode(errors="replace"))
        sources = [replace(source, encoding="") for source in decoded]
        if suffix == ".md":
            steps = self._session.import_paste(paste.head, paste.text, paste.tail, sources[0])
        else:
            steps = self._session.import_file(self._context.translate("editor.pasted"), sources)
        await self.progress_dialog.track_task(self._run_then_render(steps))

    async def import_file(self, file: Js) -> None:
        """Import the browser `File` object `file`. Raises PuzzleError."""
        with self.progress_dialog.attribute_errors_to(file):
            head = await file.slice(0, _SIGNATURE_BYTE_COUNT).arrayBuffer()
            if is_backup(head.to_bytes()):
                await self._offer_restore(file)
                return
            files.check_size(file.name, file.size)
            data = (await file.arrayBuffer()).to_bytes()
            sources = await self._open_sources(file.name, data)
            self._file_data = data
            self.report.encodings = files.ENCODINGS
            await self.progress_dialog.track_task(
                self._run_then_render(self._session.import_file(file.name, sources))
            )

    async def _offer_restore(self, file: Js) -> None:
        await packs.load_module(self._context.loader, "puzzle.web.storage.backups")
        from puzzle.web.storage import backups  # noqa: PLC0415

        dialog = self.progress_dialog.element
        dialog.close()
        await backups.offer_restore(self._scope, self._context, dialog.parentElement, file)

    async def _change_encoding(self, encoding: str) -> None:
        if job := self._session.import_job:
            job.sources = await self._open_sources(job.file_name, self._file_data, encoding)
            job.results.clear()
            await self.progress_dialog.track_task(
                self._run_then_render(self._session.rerun_import())
            )

    async def _open_sources(
        self, name: str, data: bytes, encoding: str = ""
    ) -> Sequence[lists.Source]:
        await load_readers(self._context.loader, name, data, encoding)
        steps = files.open_steps(name, data, encoding, as_code=self._is_code_expected())
        return await self.progress_dialog.track_task(steps)

    def _is_code_expected(self) -> bool:
        """Return True if the author has chosen the code kind for a question that is still blank."""
        question = self._session.state.question
        return get_import_shape(question) == "code" and not question.text.strip()

    def _run_then_render(self, steps: Task[None]) -> Task[None]:
        yield from steps
        yield 1
        yield from scale_progress(self._session.state.question.parse_steps(), 1, 1)
        # Close the dialog first, so that focus is restored before the page renders.
        self.progress_dialog.element.close()
        self._on_change()
