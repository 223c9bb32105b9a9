"""Restoring a backup file, and the Save and Restore controls of My puzzles and Results."""

from puzzle.storage import backup, keys
from puzzle.storage.results_library import ResultsLibrary
from puzzle.web.browser.context import Context
from puzzle.web.browser.dom import (
    Js,
    create_button,
    create_element,
    focus_element,
    scroll_into_view,
    set_attributes,
    set_text,
)
from puzzle.web.browser.scope import Scope
from puzzle.web.editor.waiting import ProgressDialog
from puzzle.web.sharing import modal
from puzzle.web.storage.service import LibraryService, open_library


async def _restore_file(service: LibraryService, progress: ProgressDialog, file: Js) -> str:
    """Merge the backup `file` into the library, and return a summary. Raises PuzzleError."""
    context = service.context
    await service.load_draft_migration()
    with progress.attribute_errors_to(file):
        backup.check_size(file.size)
        data = (await file.arrayBuffer()).to_bytes()
        records = await progress.track_task(backup.read_backup(data))
    report = await progress.track_task(
        backup.restore_backup(service.library, service.store, records)
    )
    await service.migrate_rosters()
    await service.flush_writes()
    messages = [
        context.translate(f"restore.{name}", count=count)
        for name, count in report._asdict().items()
        if count
    ]
    if service.has_unsaved_work:
        messages.append(context.translate("restore.not_stored"))
    return " ".join(messages) or context.translate("restore.nothing_new")


async def offer_restore(scope: Scope, context: Context, parent: Js, file: Js) -> None:
    """Open a dialog in `parent` that offers to restore the backup `file`."""
    translate = context.translate
    service = await open_library(context)
    status = create_element("p", translate("restore.offer", name=file.name), role="status")
    scope = scope.create_child(lambda error: set_text(status, context.format_error(error)))
    progress = ProgressDialog(scope, translate)
    restore_button = create_button(translate("restore.confirm"), "restore", "primary")
    library_link = create_element("a.button.primary", translate("section.mine"), href="#mine")

    async def restore_file() -> None:
        set_text(status, await _restore_file(service, progress, file))
        progress.element.close()
        restore_button.replaceWith(library_link)
        focus_element(library_link)

    buttons = create_element("div.buttons", restore_button)
    title = translate("my_puzzles.restore")
    modal.open_dialog(scope, context, parent, title, status, buttons, progress.element)
    scope.bind_actions(buttons, {"restore": lambda: progress.start(restore_file())})
    focus_element(restore_button)


class BackupPanel:
    """Counts the records that have no backup. The element `status` shows a restore's summary.

    Restore opens the page's file input `chooser`, whose handler must call `start_restore`.
    """

    def __init__(self, scope: Scope, service: LibraryService, status: Js, chooser: Js) -> None:
        translate = service.context.translate
        self._service = service
        self._status = status
        self._message = create_element("p", role="status")
        self._progress = ProgressDialog(scope, translate)
        buttons = create_element(
            "div.buttons",
            create_button(translate("my_puzzles.backup"), "backup"),
            create_button(translate("my_puzzles.restore"), "restore", "", "file"),
        )
        self.element = create_element("div.backup", self._message, buttons, self._progress.element)
        scope.bind_actions(buttons, {"backup": service.download_backup, "restore": chooser.click})
        service.add_subscriber(scope, self._render_message)
        self._render_message()

    def start_restore(self, file: Js) -> None:
        async def restore_file() -> None:
            self._status.textContent = await _restore_file(self._service, self._progress, file)
            self._status.removeAttribute("data-problem")
            scroll_into_view(self._status)

        self._progress.start(restore_file())

    def _render_message(self) -> None:
        library = self._service.library
        translate = self._service.context.translate
        at_risk_keys = backup.find_keys_without_backup(library, self._service.store)
        draft_count = len(at_risk_keys.intersection(library.list_keys(keys.DRAFT_PREFIX)))
        results_count = sum(
            stored.is_sent and keys.get_results_key(quiz_id) in at_risk_keys
            for quiz_id, stored in ResultsLibrary(library).get_all_results().items()
        )
        messages = []
        if draft_count:
            messages.append(translate("backup.drafts_at_risk", count=draft_count))
        if results_count:
            messages.append(translate("backup.results_at_risk", count=results_count))
        if count := len(at_risk_keys.intersection(library.list_keys(keys.LEARNING_PREFIX))):
            messages.append(translate("backup.learning_at_risk", count=count))
        if keys.ROSTER in at_risk_keys:
            messages.append(translate("backup.roster_at_risk"))
        set_attributes(self.element, data_at_risk=bool(messages))
        if messages:
            messages.append(translate("backup.risk"))
        elif library.list_keys() and not at_risk_keys:
            messages.append(translate("my_puzzles.backed_up"))
        else:
            messages.append(translate("my_puzzles.about"))
        if unreadable_count := library.count_unreadable():
            messages.append(translate("library.unreadable", count=unreadable_count))
        set_text(self._message, " ".join(messages))
