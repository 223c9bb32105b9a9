"""The view of one assignment's results. It lasts while that assignment is selected."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from puzzle.core.tasks import Task
from puzzle.errors import PuzzleError
from puzzle.grading import csv_export, mistakes, regrading
from puzzle.grading.gradebook_marks import MarksLibrary
from puzzle.grading.grader import Grader, GradeReport
from puzzle.storage.results import StoredResults
from puzzle.storage.results_library import ResultsLibrary
from puzzle.web.browser import clipboard, packs, solving
from puzzle.web.browser.context import Context
from puzzle.web.browser.dom import create_button, create_element, set_attributes
from puzzle.web.browser.linear_text import get_linear_text
from puzzle.web.browser.scope import Scope
from puzzle.web.gradebook.names import format_isolated_pupil
from puzzle.web.gradebook.roster_panel import RosterPanel
from puzzle.web.results import answer_views, labels, lists
from puzzle.web.results.edits import AssignmentEdits
from puzzle.web.results.next_lesson import NextLessonPanel
from puzzle.web.results.score_table import ScoreTable
from puzzle.web.results.versions_panel import VersionsPanel
from puzzle.web.sharing import modal
from puzzle.web.storage.service import LibraryService

_MAX_REVERSAL_COUNT = 10


class QuizResultsView:
    """`refresh` must run `render_results` again. The page handles the action `code_other_quiz`."""

    def __init__(
        self,
        scope: Scope,
        context: Context,
        service: LibraryService,
        edits: AssignmentEdits,
        refresh: Callable[[], None],
    ) -> None:
        translate = context.translate
        self.quiz_id = edits.quiz_id
        self.report: GradeReport | None = None
        self._scope = scope
        self._context = context
        self._translate = translate
        self._edits = edits
        self._is_stale = True
        self._stored: StoredResults | None = None
        self._question_names: list[str] = []
        self._grader = Grader()
        self._findings_scope = scope.create_child()
        self._table = ScoreTable(scope, translate)
        self._marks = MarksLibrary(service.library)
        self._roster = RosterPanel(scope, context, service, refresh)
        self._versions = VersionsPanel(context, ResultsLibrary(service.library))
        self._next_lesson = NextLessonPanel(scope, context, service.library)
        self._heading = create_element("h2", tabindex=-1)
        self._save_button = create_button(translate("results.save_csv"), "csv", "primary", "file")
        self._counts = create_element("p")
        self._changes = create_element("div.mark-changes")
        self._changes_status = create_element("p.visually-hidden", role="status")
        self._chart = lists.DifficultyChart(context)
        self._reversal_list = create_element("div.reversals")
        self._rejected_list = create_element("div")
        clear_button = create_button(translate("results.clear"), "clear", "quiet")
        self._sections = {
            name: create_element(
                "section",
                create_element("h3", translate(f"results.{name}")),
                *parts,
                data_section=name,
            )
            for name, parts in {
                "hardest": (self._chart.element, self._next_lesson.element),
                "pairs": (self._reversal_list,),
                "roster": (self._roster.element,),
                "left_out": (self._rejected_list, clear_button),
            }.items()
        }
        delete_button = create_button(translate("results.delete"), "delete")
        self.element = create_element(
            "div.quiz-results",
            create_element("div.buttons", self._heading, self._save_button, delete_button),
            self._counts,
            self._versions.element,
            self._changes,
            self._changes_status,
            self._table.element,
            create_element("div.findings", *self._sections.values()),
        )
        self._bind_actions()

    def _bind_actions(self) -> None:
        edits = self._edits
        handlers: dict[str, Callable[..., object]] = {
            "csv": self._save_csv,
            "delete": edits.delete_assignment,
            "pupil": self._show_pupil,
            "review": self._show_question,
            "count-repeat": partial(self._choose_repeat, is_replacement=False),
            "prefer-repeat": partial(self._choose_repeat, is_replacement=True),
            "clear": self._clear_rejected_codes,
            "use-version": edits.use_version,
            "separate": edits.separate_version,
            "join": edits.join_assignment,
            "keep-apart": edits.keep_apart,
        }
        guarded = {name: partial(self._run_action, handler) for name, handler in handlers.items()}
        self._scope.bind_actions(self.element, guarded)

    def _run_action(self, handler: Callable[..., object], *arguments: str) -> object:
        return None if self._is_stale else handler(*arguments)

    @property
    def _report(self) -> GradeReport:
        assert self.report, "the view is displayed only after `render_results`"
        return self.report

    # Rendering

    def render_results(self, stored: StoredResults) -> Task[None]:
        """Grade `stored` and display it, reusing whatever has not changed."""
        self._set_stale(True)
        report = yield from regrading.grade_results(stored, self._roster.matcher, self._grader)
        names = self._list_question_names(report)
        yield from self._table.render_report(report, names)
        previous = self.report
        self.report = report
        has_submissions = bool(report.submissions)
        if not self._stored or stored.quiz_text != self._stored.quiz_text:
            self._heading.replaceChildren(labels.render_quiz_title(self._context, stored))
        self._stored = stored
        self._question_names = names
        self._counts.className = "warning" if report.rejected_codes else ""
        self._counts.textContent = self._translate(
            "results.counts" if stored.codes else "results.none_yet",
            counted=len(report.submissions),
            left=len(report.rejected_codes),
        )
        for element in (self._save_button, self._table.element, self._sections["pairs"]):
            element.hidden = not has_submissions
        self._sections["left_out"].hidden = not report.rejected_codes
        self._render_changes(previous, report)
        self._chart.render_report(report, names)
        self._next_lesson.render_report(report)
        self._versions.render_versions(report)
        self._findings_scope.close()
        self._findings_scope = self._scope.create_child()
        self._rejected_list.replaceChildren(
            *lists.render_rejected_codes(
                self._findings_scope, self._translate, report.rejected_codes
            )
        )
        self._set_stale(False)
        self._reversal_list.setAttribute("aria-busy", "true")
        finish_render = partial(self._finish_render, stored, report)
        self._findings_scope.create_timer(finish_render).schedule_after_paint()

    def _set_stale(self, is_stale: bool) -> None:
        """Dim the marks and ignore the actions on them, while `report` is being replaced."""
        self._is_stale = is_stale
        set_attributes(self.element, aria_busy=is_stale and "true")

    def _list_question_names(self, report: GradeReport) -> list[str]:
        return [
            labels.format_question_name(self._context, report.document, index)
            for index in range(len(report.document.questions))
        ]

    def _render_changes(self, previous: GradeReport | None, report: GradeReport) -> None:
        """Say whose marks have changed, if the key has."""
        if (
            not (previous and report.submissions)
            or previous.assignment.keys == report.assignment.keys
        ):
            self._changes.replaceChildren()
            self._changes_status.textContent = ""
            return
        changes = regrading.find_mark_changes(previous, report)
        summary = self._translate(
            "regrade.changed" if changes else "regrade.unchanged", count=len(changes)
        )
        self._changes_status.textContent = summary
        self._changes.replaceChildren(create_element("p", summary, aria_hidden="true"))
        if changes:
            self._changes.append(lists.render_mark_changes(self._translate, changes))

    async def _finish_render(self, stored: StoredResults, report: GradeReport) -> None:
        """Do the work that need not delay the first paint of the table."""
        self._marks.put_report(self.quiz_id, stored, report)
        self._roster.show_attendance([graded.submission for graded, _ in report.arrivals])
        await self._versions.offer_similar_assignment(self.quiz_id, stored)
        pairs = await solving.run_task(mistakes.find_reversals(report, _MAX_REVERSAL_COUNT))
        reversals = lists.render_reversals(self._context, report.document, pairs)
        self._reversal_list.replaceChildren(reversals)
        self._reversal_list.removeAttribute("aria-busy")
        with suppress(PuzzleError):  # Without the renderer, a formula stays readable as TeX.
            await answer_views.load_renderers(self._context, report)
        names = self._list_question_names(report)
        if names != self._question_names:  # Their formulas have been rendered since.
            self._question_names = names
            self._chart.render_report(report, names)
            self._table.set_question_names(names)

    # Actions

    def _save_csv(self) -> None:
        csv_text = csv_export.BYTE_ORDER_MARK + csv_export.to_csv(self._report)
        file_name = self._translate("results.file", title=get_linear_text(self._heading))
        clipboard.download_text(file_name, ".csv", csv_text)

    def _choose_repeat(self, row_index: str, is_replacement: bool) -> None:
        code, _, submission, counted = self._report.rejected_codes[int(row_index)]
        assert submission
        assert counted
        name = format_isolated_pupil(submission.pupil)
        message = self._translate("results.repeat_counted", name=name, date=submission.date)
        if is_replacement:
            update = partial(regrading.prefer_repeat, code=code, displaced_code=counted.code)
            self._edits.apply_decision(update, message)
        else:
            self._edits.apply_decision(partial(regrading.count_repeat, code=code), message)

    def _clear_rejected_codes(self) -> None:
        rejected_codes = [rejected.code for rejected in self._report.rejected_codes]
        message = self._translate("results.cleared", count=len(rejected_codes))
        self._edits.remove_codes(rejected_codes, message)

    async def _show_question(self, index: str) -> None:
        await packs.load_module(self._context.loader, "puzzle.web.results.question_dialog")
        from puzzle.web.results.question_dialog import QuestionDialog  # noqa: PLC0415

        await answer_views.load_renderers(self._context, self._report)
        if not modal.is_open(self.element):
            on_decision = self._edits.apply_decision
            dialog = QuestionDialog(
                self._scope, self._context, self._report, int(index), on_decision
            )
            dialog.open_dialog(self.element)

    async def _show_pupil(self, code: str) -> None:
        report = self._report
        await answer_views.load_renderers(self._context, report)
        graded = next((graded for graded in report.submissions if graded.code == code), None)
        if not graded or modal.is_open(self.element):
            return
        scope = self._scope.create_child()
        name = format_isolated_pupil(graded.submission.pupil)
        answers = answer_views.render_submission(self._context, report, graded)
        remove_button = create_button(self._translate("results.remove"), "remove")
        dialog = modal.open_dialog(scope, self._context, self.element, name, answers, remove_button)

        def remove_submission() -> None:
            dialog.close()
            copies = [rejected.code for rejected in report.rejected_codes if rejected.code == code]
            self._edits.remove_codes([code, *copies], self._translate("results.removed", name=name))

        scope.bind_actions(dialog, {"remove": remove_submission})
