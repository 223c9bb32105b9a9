"""The `#results` page: an input for result codes above the results of the selected quiz."""

from collections.abc import Sequence

import js

from puzzle.core.document import Document
from puzzle.core.tasks import Task
from puzzle.errors import PuzzleError
from puzzle.formats import result_code
from puzzle.formats.quiz_versions import find_closest_version
from puzzle.grading.routing import Routing
from puzzle.web.browser.context import Context
from puzzle.web.browser.dom import Js, create_button, create_element, focus_element
from puzzle.web.browser.scope import Scope
from puzzle.web.results import code_import, quiz_list
from puzzle.web.results.code_import import ImportInput
from puzzle.web.results.code_page import CodePage
from puzzle.web.results.edits import AssignmentEdits
from puzzle.web.results.quiz_results import QuizResultsView
from puzzle.web.results.undo_bar import UndoBar
from puzzle.web.storage.service import LibraryService, open_library


async def open_page(scope: Scope, context: Context, route: str, rest: str) -> Js:
    return _ResultsPage(scope, context, await open_library(context), rest).element


class _ResultsPage(CodePage):
    def __init__(
        self, scope: Scope, context: Context, service: LibraryService, quiz_id: str
    ) -> None:
        super().__init__(scope, context, service, "results.box")
        translate = context.translate
        self._quiz_id = quiz_id
        self._view_scope = self._scope.create_child()
        self._results_view: QuizResultsView | None = None
        self._undo_bar = UndoBar(self._scope, translate)
        self._view = create_element("div")
        self._busy_indicator.append(create_button(translate("results.cancel"), "stop"))
        self._all_quizzes_link = create_element(
            "a.button.quiet", translate("results.all"), href="#results"
        )
        self.element = create_element(
            "div.results",
            create_element(
                "div.buttons",
                create_element("h1", translate("results.title"), tabindex=-1),
                self._all_quizzes_link,
            ),
            self._code_field,
            self._input_buttons,
            self._undo_bar.element,
            self._import_notes,
            self._view,
            self._backup_panel.element,
        )
        self._scope.bind_actions(
            self.element, {"stop": self._cancel_job, "code_other_quiz": self._open_other_quiz}
        )
        self._start_job(self._render())

    # State

    def _cancel_job(self) -> None:
        """Return to the quiz list, because interrupted grading leaves a stale table."""
        self._select_quiz("")
        self._render_immediately()

    def _get_state(self) -> object:
        return self._results.get(self._quiz_id) or self._results.get_all_results()

    def _get_open_quiz_id(self) -> str:
        return self._quiz_id if self._results.get(self._quiz_id) else ""

    def _select_quiz(self, quiz_id: str) -> None:
        if quiz_id != self._quiz_id:
            self._quiz_id = quiz_id
            js.history.pushState(None, "", f"#results/{quiz_id}".rstrip("/"))

    def _show_quiz(self, quiz_id: str) -> None:
        """Display `quiz_id`, or the list if it has been deleted."""
        self._select_quiz(quiz_id if self._results.get(quiz_id) else "")
        self._set_status()
        self._render_immediately()

    def _create_edits(self) -> AssignmentEdits:
        return AssignmentEdits(
            self._translate, self._results, self._quiz_id, self._undo_bar, self._show_quiz
        )

    # Input

    async def _import_input(self, supplied: ImportInput) -> None:
        if supplied.documents and not (supplied.codes or self._has_valid_pending_codes()):
            self._use_quiz(supplied.documents)
        else:
            await super()._import_input(supplied)

    def _use_quiz(self, documents: Sequence[Document]) -> None:
        """Grade the selected quiz by its version among `documents`, or else select the first.

        Either renders at once, which cancels the calling job at its next suspension.
        """
        if not (keyed := [document for document in documents if not document.is_keyless]):
            raise PuzzleError("no_answer_key")
        stored = self._results.get(self._quiz_id)
        if stored and (corrected := find_closest_version(stored.parse_quiz(), keyed)):
            self._create_edits().use_document(corrected)
        elif stored:
            raise PuzzleError("key_other_pieces")
        else:
            title = code_import.get_title(self._translate, keyed[0])
            self._show_quiz(self._results.add_version(keyed[0], title))

    def _open_other_quiz(self, row_index: str) -> None:
        if self._results_view and (report := self._results_view.report):
            quiz_id = result_code.read_quiz_id(report.rejected_codes[int(row_index)].code)
            codes = (rejected.code for rejected in report.rejected_codes)
            same_quiz = [code for code in codes if result_code.read_quiz_id(code) == quiz_id]
            self._start_job(self._import_codes(same_quiz))

    async def _import_codes(self, codes: Sequence[str]) -> None:
        await self._import_input(ImportInput(codes))
        await self._render()

    # Output

    def _show_routing(self, summary: Routing) -> None:
        """Select the only assignment that codes went to. If there are several, list them."""
        super()._show_routing(summary)
        counts = summary.added_counts
        if len(counts) == 1:
            self._select_quiz(*counts)
        elif counts:
            all_results = self._results.get_all_results()
            self._import_notes.append(
                quiz_list.render_added_counts(self._context, all_results, counts)
            )

    def _render_view(self) -> Task[None]:
        stored = self._results.get(self._quiz_id)
        view = self._results_view
        if not (stored and view and view.quiz_id == self._quiz_id):
            self._view_scope.close()
            self._view_scope = self._scope.create_child()
            self._view.replaceChildren()
            view = self._results_view = None
        if stored:
            view = self._results_view = view or QuizResultsView(
                self._view_scope,
                self._context,
                self._service,
                self._create_edits(),
                self._render_immediately,
            )
            yield from view.render_results(stored)
            if not view.element.isConnected:
                self._view.replaceChildren(view.element)
        else:
            all_results = self._results.get_all_results()
            self._view.replaceChildren(*quiz_list.render_quiz_list(self._context, all_results))
        self._all_quizzes_link.hidden = not stored
        if js.document.activeElement == js.document.body:
            focus_element(self.element.querySelector("h2[tabindex]") or self._code_input)
