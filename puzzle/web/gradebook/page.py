"""The `#gradebook` page: an input for result codes, the roster, and the table of marks."""

from collections.abc import Sequence

from puzzle.core.tasks import Task, scale_progress
from puzzle.grading.gradebook import MarkColumn, build_gradebook
from puzzle.grading.gradebook_marks import MarksLibrary
from puzzle.web.browser.context import Context
from puzzle.web.browser.dom import Js, create_element
from puzzle.web.browser.scope import Scope
from puzzle.web.gradebook.names import isolate_text
from puzzle.web.gradebook.roster_panel import RosterPanel
from puzzle.web.gradebook.view import GradebookView
from puzzle.web.results import labels
from puzzle.web.results.code_page import CodePage
from puzzle.web.storage.service import LibraryService, open_library


async def open_page(scope: Scope, context: Context, route: str, rest: str) -> Js:
    return _GradebookPage(scope, context, await open_library(context)).element


class _GradebookPage(CodePage):
    def __init__(self, scope: Scope, context: Context, service: LibraryService) -> None:
        super().__init__(scope, context, service, "gradebook.box")
        translate = context.translate
        self._marks = MarksLibrary(service.library)
        self._rejections = create_element("div.buttons")
        self._introduction = create_element("p", translate("gradebook.about"), hidden=True)
        self._roster_panel = RosterPanel(self._scope, context, service, self._render_if_changed)
        self._view = GradebookView(self._scope, context, self._render_title)
        self.element = create_element(
            "div.results.gradebook",
            create_element(
                "div.buttons",
                create_element("h1", translate("gradebook.title"), tabindex=-1),
                create_element("a.button.quiet", translate("results.all"), href="#results"),
            ),
            self._introduction,
            self._code_field,
            self._input_buttons,
            self._import_notes,
            self._rejections,
            self._roster_panel.element,
            self._view.element,
            self._view.sheets,
            self._backup_panel.element,
        )
        self._start_job(self._render())

    def _get_state(self) -> object:
        return self._results.get_all_results(), self._roster_panel.matcher

    def _render_title(self, column: MarkColumn) -> Js:
        stored = self._results.get(column.quiz_id)
        return labels.render_quiz_title(self._context, stored) if stored else column.title

    def _render_view(self) -> Task[None]:
        matcher = self._roster_panel.matcher
        columns = yield from scale_progress(self._marks.load_columns(), 0, 0.8)
        gradebook = yield from scale_progress(build_gradebook(columns, matcher), 0.8, 0.9)
        self._roster_panel.show_questions([mark for column in columns for mark in column.marks])
        rendering = self._view.render_gradebook(gradebook, has_roster=bool(matcher.pupils))
        yield from scale_progress(rendering, 0.9, 1)
        self._introduction.hidden = bool(columns)
        self._render_rejections(columns)

    def _render_rejections(self, columns: Sequence[MarkColumn]) -> None:
        """Link to each assignment that has codes without a mark, such as truncated ones."""
        items = []
        for quiz_id, count in self._marks.count_unmarked_codes(columns).items():
            stored = self._results.get(quiz_id)
            title = isolate_text(stored.title if stored else "")
            label = self._translate("gradebook.rejected", title=title, count=count)
            link = create_element("a.button.quiet", label, href=f"#results/{quiz_id}")
            items.append(link)
        self._rejections.replaceChildren(*items)
