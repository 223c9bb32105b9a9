"""Lists an assignment's versions, and asks whether a similar assignment is one of them."""

from collections import Counter

from puzzle.core.tasks import Task
from puzzle.formats.quiz_versions import describe_changes
from puzzle.grading import regrading
from puzzle.grading.grader import GradeReport
from puzzle.storage.results import QuizVersion, StoredResults
from puzzle.storage.results_library import ResultsLibrary
from puzzle.web.browser import solving
from puzzle.web.browser.context import Context
from puzzle.web.browser.dom import Js, create_button, create_element
from puzzle.web.gradebook.names import isolate_text
from puzzle.web.results.labels import render_document_title


class VersionsPanel:
    """The page handles the actions `use-version`, `separate`, `join` and `keep-apart`."""

    def __init__(self, context: Context, results: ResultsLibrary) -> None:
        self._context = context
        self._translate = context.translate
        self._results = results
        self._list = create_element("ul.lines")
        self._summary = create_element("summary")
        self._details = create_element("details", self._summary, self._list, hidden=True)
        self._questions = create_element("div")
        self.element = create_element("div.versions", self._questions, self._details)

    def render_versions(self, report: GradeReport) -> None:
        versions = report.assignment.versions
        self._details.hidden = len(versions) < 2
        if len(versions) > 1:
            code_counts = Counter(graded.submission.quiz_id for graded in report.submissions)
            self._summary.textContent = self._translate("versions.summary", count=len(versions))
            self._list.replaceChildren(
                *(
                    self._render_version(index, version, versions[0], code_counts)
                    for index, version in enumerate(versions)
                )
            )

    def _render_version(
        self, index: int, version: QuizVersion, current: QuizVersion, code_counts: Counter[str]
    ) -> Js:
        translate = self._translate
        title = render_document_title(self._context, version.document)
        if not index:
            note = create_element("span.small", translate("versions.current"))
            return create_element("li", title, note)
        changes = describe_changes(version.document, current.document)
        notes = [
            translate("versions.piece", old=isolate_text(old), new=isolate_text(new))
            for old, new in changes.changed_pieces
        ]
        if numbers := ", ".join(str(index + 1) for index in changes.changed_key_indices):
            notes.append(translate("versions.other_key", numbers=numbers))
        buttons = [create_button(translate("versions.use"), "use-version", data_value=str(index))]
        if version.quiz_ids[0] != current.quiz_ids[0]:
            count = sum(code_counts[quiz_id] for quiz_id in version.quiz_ids)
            notes.append(translate("regrade.pupil_count", count=count))
            buttons.append(
                create_button(translate("versions.separate"), "separate", data_value=str(index))
            )
        description = create_element("span.small", " · ".join(notes))
        return create_element("li", title, description, create_element("div.buttons", *buttons))

    def _find_similar_ids(self, quiz_id: str, stored: StoredResults) -> Task[list[str]]:
        similar_ids = []
        for other_id, match in self._results.iterate_matches(stored.parse_quiz(), quiz_id):
            yield 0
            other = self._results.get(other_id)
            is_candidate = match and other and other.is_sent
            if is_candidate and other and not regrading.are_marked_distinct(stored, other):
                similar_ids.append(other_id)
        return similar_ids

    async def offer_similar_assignment(self, quiz_id: str, stored: StoredResults) -> None:
        """Ask whether to join `stored` with another assignment that matches it, if any does."""
        similar_ids = await solving.run_task(self._find_similar_ids(quiz_id, stored))
        self._questions.replaceChildren(*map(self._render_question, similar_ids[:1]))

    def _render_question(self, other_id: str) -> Js:
        translate = self._translate
        other = self._results.get(other_id)
        if not other:
            return ""
        question = translate(
            "versions.ask", title=isolate_text(other.title), count=len(other.codes)
        )
        return create_element(
            "div.buttons.warning",
            create_element("span", question),
            create_button(translate("versions.join"), "join", data_value=other_id),
            create_button(translate("versions.keep_apart"), "keep-apart", data_value=other_id),
        )
