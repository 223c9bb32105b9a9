"""A modal dialog with a progress bar and Cancel. It blocks editing during a slow task."""

from collections.abc import Callable, Coroutine, Iterator
from contextlib import contextmanager
from time import perf_counter

from puzzle.core.tasks import Task, TaskRunner, run_time_slice
from puzzle.errors import PuzzleError, truncate_text
from puzzle.messages import Translator
from puzzle.web.browser.controls import run_with_progress_bar
from puzzle.web.browser.dom import Js, create_button, create_element, set_attributes
from puzzle.web.browser.scope import Job, Scope

_DIALOG_DELAY_SECONDS = 0.05


class ProgressDialog:
    def __init__(
        self, scope: Scope, translate: Translator, on_cancel: Callable[[], None] = lambda: None
    ) -> None:
        self._on_cancel = on_cancel
        self._job = Job(scope)
        self._translate = translate
        self._current_coroutine: object = None
        label = translate("editor.reading")
        self._progress_bar = create_element("progress", aria_label=label)
        children = (
            create_element("p", label),
            self._progress_bar,
            create_button(translate("editor.cancel"), "cancel"),
        )
        self.element: Js = create_element("dialog.busy", *children, aria_label=label)
        scope.bind_actions(self.element, {"cancel": self._cancel_job})
        scope.add_listener(self.element, "cancel", lambda _: self._cancel_job())

    def _cancel_job(self) -> None:
        self._job.cancel()
        self.element.close()
        self._on_cancel()

    def start(self, coroutine: Coroutine[object, object, None]) -> None:
        """Cancel any current coroutine, and show the dialog until `coroutine` ends."""
        set_attributes(self._progress_bar, value=None)
        if not self.element.open:
            self.element.showModal()
        self._current_coroutine = coroutine
        self._job.start(self._close_after(coroutine))

    async def _close_after(self, coroutine: Coroutine[object, object, None]) -> None:
        try:
            await coroutine
        finally:
            if coroutine is self._current_coroutine:
                self.element.close()

    def run_task(self, task: Task[None]) -> None:
        """Run `task` synchronously for `_DIALOG_DELAY_SECONDS`, and any rest behind the dialog."""
        runner = TaskRunner(task)
        run_time_slice(runner.run_step, lambda: runner.is_done, perf_counter, _DIALOG_DELAY_SECONDS)
        if not runner.is_done:
            self.start(self.track_task(task))

    async def track_task[ResultT](self, task: Task[ResultT]) -> ResultT:
        """Run `task` and show its progress. Call this inside a coroutine passed to `start`."""
        return await run_with_progress_bar(task, self._progress_bar)

    @contextmanager
    def attribute_errors_to(self, file: Js) -> Iterator[None]:
        """Wrap any PuzzleError raised inside the block in one that names `file`."""
        try:
            yield
        except PuzzleError as error:
            cause = self._translate.format_error(error)
            raise PuzzleError(
                "file_refused", name=truncate_text(file.name, 60), cause=cause
            ) from error
