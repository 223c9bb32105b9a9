"""The base of `#results` and `#gradebook`: an input for result codes above a view of the marks."""

from abc import ABC, abstractmethod
from collections.abc import Coroutine
from time import perf_counter

from puzzle.core.tasks import Task, TaskRunner, run_time_slice
from puzzle.errors import PuzzleError
from puzzle.formats import result_code
from puzzle.grading.routing import Routing
from puzzle.storage import backup
from puzzle.storage.results_library import ResultsLibrary
from puzzle.web.browser import drops
from puzzle.web.browser.context import Context
from puzzle.web.browser.controls import run_with_progress_bar
from puzzle.web.browser.dom import Js, create_button, create_element, create_field, focus_element
from puzzle.web.browser.scope import Job, Scope
from puzzle.web.results import code_import, quiz_list
from puzzle.web.results.code_import import CodeImporter, ImportInput
from puzzle.web.storage.backups import BackupPanel
from puzzle.web.storage.service import LibraryService

# An input event with more characters is a paste, whatever `inputType` a phone keyboard reports.
_MAX_TYPED_LENGTH = 20
_FILE_HEAD_BYTES = 100
# A render that takes less is done within the input event, so that it costs only one frame.
_MAX_SYNCHRONOUS_SECONDS = 0.1


class CodePage(ABC):
    """Runs at most one import or render at a time. A subclass arranges the elements."""

    def __init__(
        self, scope: Scope, context: Context, service: LibraryService, input_label_key: str
    ) -> None:
        translate = context.translate
        self._context = context
        self._translate = translate
        self._service = service
        self._results = ResultsLibrary(service.library)
        self._scope = scope = scope.create_child(self._show_error)
        self._prompt_scope = scope.create_child()
        self._job = Job(scope)
        self._rendered_state: object = None
        self._input_label_key = input_label_key
        self._code_input = create_element(
            "textarea", rows=2, spellcheck="false", autocomplete="off"
        )
        self._code_field = create_field(translate(input_label_key), self._code_input)
        self._status = create_element("p.status", role="status")
        self._progress = create_element("progress", aria_label=translate("results.working"))
        self._busy_indicator = create_element("div.buttons", self._progress)
        self._importer = CodeImporter(context, service, self._progress)
        self._import_notes = create_element("div.import-notes")
        chooser = drops.create_file_chooser(scope, "", self._open_files, multiple=True)
        self._backup_panel = BackupPanel(scope, service, self._status, chooser)
        self._input_buttons = create_element(
            "div.buttons",
            create_button(translate("results.add"), "add"),
            create_button(translate("results.open"), "choose", "", "file"),
            chooser,
            self._status,
            self._busy_indicator,
        )
        scope.bind_actions(
            self._input_buttons, {"add": self._submit_input, "choose": chooser.click}
        )
        scope.bind_actions(
            self._import_notes,
            {
                "retry-pending": lambda: self._start_job(self._retry_pending_codes()),
                "discard-pending": self._discard_pending_codes,
            },
        )
        scope.add_listener(self._code_input, "input", self._on_input)
        drops.listen_for_files(scope, self._open_files)
        service.add_subscriber(scope, self._render_if_changed)

    @abstractmethod
    def _get_state(self) -> object:
        """Return the stored data that the view displays."""

    @abstractmethod
    def _render_view(self) -> Task[None]:
        """Display the data of `_get_state`."""

    # Jobs

    def _start_job(self, coroutine: Coroutine[object, object, None]) -> None:
        self._busy_indicator.hidden = False
        self._job.start(coroutine)

    def _set_status(self, message: str = "", is_error: bool = False) -> None:
        self._status.textContent = message
        self._status.toggleAttribute("data-problem", is_error)

    def _show_error(self, error: Exception) -> None:
        self._busy_indicator.hidden = True
        self._set_status(self._context.format_error(error), is_error=True)
        self._render_if_changed()  # The failed import may have cancelled a render.

    # Input

    def _on_input(self, event: Js) -> None:
        is_pasted = str(getattr(event, "inputType", "")).startswith("insertFrom")
        if is_pasted or len(getattr(event, "data", None) or "") > _MAX_TYPED_LENGTH:
            self._submit_input()

    def _submit_input(self) -> None:
        if self._code_input.value.strip():
            self._start_job(self._import_text(self._code_input.value))

    async def _import_text(self, input_text: str) -> None:
        await self._import_input(code_import.read_text(input_text))
        self._code_input.value = self._code_input.value.removeprefix(input_text)
        await self._render()

    async def _open_files(self, files: list[Js]) -> None:
        head = await files[0].slice(0, _FILE_HEAD_BYTES).arrayBuffer()
        if not backup.is_backup(head.to_bytes()):
            self._start_job(self._import_files(files))
        elif len(files) > 1:
            raise PuzzleError("one_file")
        else:
            self._backup_panel.start_restore(files[0])

    async def _import_files(self, files: list[Js]) -> None:
        expects_quiz = bool(self._get_open_quiz_id())
        await self._import_input(await self._importer.read_files(files, expects_quiz))
        await self._render()

    def _get_open_quiz_id(self) -> str:
        """Return the id of the one assignment that is displayed, or an empty string."""
        return ""

    async def _import_input(self, supplied: ImportInput) -> None:
        self._show_routing(await self._importer.import_input(supplied, self._get_open_quiz_id()))

    async def _retry_pending_codes(self) -> None:
        self._show_routing(await self._importer.route_codes(ImportInput(())))
        await self._render()

    def _discard_pending_codes(self) -> None:
        self._importer.pending_codes = ()
        self._render_prompt()
        focus_element(self._code_input)

    # Output

    def _show_routing(self, summary: Routing) -> None:
        self._set_status(code_import.format_summary(self._translate, summary))
        self._render_prompt()

    def _has_valid_pending_codes(self) -> bool:
        return any(map(result_code.read_quiz_id, self._importer.pending_codes))

    def _render_prompt(self) -> None:
        """Ask for the quizzes of any codes that could not be routed."""
        self._prompt_scope.close()
        self._prompt_scope = self._scope.create_child()
        importer = self._importer
        parts = quiz_list.render_quiz_prompt(
            self._prompt_scope, self._translate, importer.pending_codes, importer.keyless_quiz
        )
        self._import_notes.replaceChildren(*parts)
        label_key = "results.box_quiz" if self._has_valid_pending_codes() else self._input_label_key
        self._code_field.firstChild.textContent = self._translate(label_key)

    def _render_if_changed(self) -> None:
        """Display what another tab or a restored backup has changed."""
        if self._busy_indicator.hidden and self._get_state() != self._rendered_state:
            self._start_job(self._render())

    def _render_immediately(self) -> None:
        """Render an edit before the next frame if that is quick, and otherwise with progress."""
        self._job.cancel()
        task = self._create_render_task()
        runner = TaskRunner(task)
        run_time_slice(
            runner.run_step, lambda: runner.is_done, perf_counter, _MAX_SYNCHRONOUS_SECONDS
        )
        if not runner.is_done:
            self._start_job(self._render(task))

    async def _render(self, started_task: Task[None] | None = None) -> None:
        await run_with_progress_bar(started_task or self._create_render_task(), self._progress)

    def _create_render_task(self) -> Task[None]:
        state = self._get_state()
        self._rendered_state = None  # It stays None if this task is cancelled.
        try:
            yield from self._render_view()
        except Exception:
            self._rendered_state = state  # Rendering the same state again would fail again.
            raise
        self._rendered_state = state
        self._busy_indicator.hidden = True
        self._render_if_changed()
