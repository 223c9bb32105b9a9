"""The table of pupils' scores. After a change, it redraws only the cells that differ."""

from collections.abc import Sequence
from functools import cache
from itertools import compress, count
from operator import is_not
from typing import NamedTuple

import js

from puzzle.core.rules import to_percent
from puzzle.core.search import finish
from puzzle.core.tasks import Task
from puzzle.grading.grader import GradedQuestion, GradedSubmission, GradeReport, compute_mean
from puzzle.messages import Translator
from puzzle.web.browser.dom import Js, create_button, create_element
from puzzle.web.browser.scope import Scope
from puzzle.web.results.labels import format_duration

_CELLS_PER_BATCH = 4000
_ROWS_PER_BATCH = 200


class _ScoreCell(NamedTuple):
    text: str
    shade: str = ""
    last_score: str = ""  # if it differs from the first


class _ScoreRow(NamedTuple):
    element: Js
    graded: GradedSubmission
    cells: list[Js]  # the two totals, and then a cell for each question that has a column


@cache
def _get_template(cell: _ScoreCell) -> Js:
    """Return an element to clone, which takes one call into JavaScript instead of six."""
    if cell.shade == "overall":
        return create_element("td.overall", cell.text)
    last_score = create_element("small", f" → {cell.last_score}") if cell.last_score else None
    return create_element("td", cell.text, last_score, data_shade=cell.shade or None)


@cache
def _describe_scores(first_score: float, last_score: float) -> _ScoreCell:
    first = to_percent(first_score)
    last = to_percent(last_score)
    shade = "right" if first == 100 else "part" if first >= 50 else "wrong"
    return _ScoreCell(str(first), shade, str(last) if last != first else "")


def _format_total(score: float) -> str:
    return f"{to_percent(score)}%"


def _describe_totals(*scores: float) -> list[_ScoreCell]:
    return [_ScoreCell(_format_total(score), "overall") for score in scores]


def _describe_question(question: GradedQuestion) -> _ScoreCell:
    if not question.is_answered:
        return _ScoreCell("–")
    return _describe_scores(question.first.score, question.last.score)


def _clone_cells(cells: list[_ScoreCell]) -> list[Js]:
    return [_get_template(cell).cloneNode(True) for cell in cells]


class ScoreTable:
    """A pupil's name has the action `pupil`, with the code as its value."""

    def __init__(self, scope: Scope, translate: Translator) -> None:
        self._translate = translate
        self._report: GradeReport | None = None
        self._rows: dict[str, _ScoreRow] = {}  # by code, in the order of the table
        self._question_indices: list[int] = []  # those that have a column
        self._cell_indices: dict[int, int] = {}  # in `_ScoreRow.cells`, by question index
        self._question_names: Sequence[str] = ()  # of every question
        self._batch_count = 1
        self._head = create_element("thead")
        self._body = create_element("tbody")
        self._foot = create_element("tfoot")
        self._more_button = create_button("", "more-rows", hidden=True)
        self._legend = create_element("p.small")
        table = create_element("table", self._head, self._body, self._foot)
        region = create_element(
            "div.scores", table, tabindex=0, role="region", aria_label=translate("results.table")
        )
        self.element = create_element("div.score-table", region, self._more_button, self._legend)
        scope.bind_actions(self._more_button, {"more-rows": lambda: self._show_more(1)})
        scope.add_listener(js.window, "beforeprint", lambda _: self._show_more(_ROWS_PER_BATCH))

    def _show_more(self, batch_count: int) -> None:
        if self._report and not self._more_button.hidden:
            self._batch_count += batch_count
            finish(self.render_report(self._report, self._question_names))

    def render_report(self, report: GradeReport, names: Sequence[str]) -> Task[None]:
        """Update the cells that differ. `names` has each question's `format_question_name`."""
        self._render_head(report, names)
        self._report = report
        batch_size = min(_ROWS_PER_BATCH, _CELLS_PER_BATCH // (len(self._question_indices) or 1))
        visible = report.submissions[: self._batch_count * batch_size]
        rows = {}
        for index, graded in enumerate(visible):
            row = self._rows.get(graded.code)
            if not row:
                yield index / len(visible)
                row = self._create_row(graded)
            elif row.graded is not graded:
                yield index / len(visible)
                # A cancelled task must leave `_rows` equal to what is displayed.
                row = self._rows[graded.code] = self._update_row(self._rows[graded.code], graded)
            rows[graded.code] = row
        self._arrange_rows(rows)
        self._render_foot(report)
        hidden_count = len(report.submissions) - len(visible)
        self._more_button.hidden = not hidden_count
        self._more_button.textContent = self._translate("results.more", count=hidden_count)

    def set_question_names(self, names: Sequence[str]) -> None:
        if self._report:
            self._render_head(self._report, names)

    def _render_head(self, report: GradeReport, names: Sequence[str]) -> None:
        translate = self._translate
        indices = report.assignment.counted_indices if report.document.is_set else []
        if (indices, names) == (self._question_indices, self._question_names):
            return
        if indices != self._question_indices:
            self._rows = {}
            self._body.replaceChildren()
        self._question_indices = indices
        self._cell_indices = dict(zip(indices, count(2)))
        self._question_names = names

        def render_headers(*keys: str) -> list[Js]:
            return [create_element("th", translate(f"results.{key}"), scope="col") for key in keys]

        question_headers = (
            create_element(
                "th", translate("results.q", number=index + 1), scope="col", title=names[index]
            )
            for index in indices
        )
        headers = (
            *render_headers("pupil", "first", "last"),
            *question_headers,
            *render_headers("time", "date"),
        )
        self._head.replaceChildren(create_element("tr", *headers))
        self._legend.textContent = translate("results.legend" if indices else "results.legend_lone")

    def _describe_cells(self, graded: GradedSubmission) -> list[_ScoreCell]:
        cells = (_describe_question(graded.questions[index]) for index in self._question_indices)
        return [*_describe_totals(graded.first_score, graded.score), *cells]

    def _create_row(self, graded: GradedSubmission) -> _ScoreRow:
        cells = _clone_cells(self._describe_cells(graded))
        name, class_name, number = graded.submission.pupil
        button = create_element("button.button.quiet", type="button", data_action="pupil")
        button.setAttribute("data-value", graded.code)
        label = create_element("span")
        for field in filter(None, (class_name, number)):
            label.append(field if field.isascii() else create_element("bdi", field), " ")
        label.append(create_element("bdi", name or "?"))
        button.append(label)
        element = create_element(
            "tr",
            create_element("th", button, scope="row"),
            *cells,
            create_element("td", format_duration(graded.seconds)),
            create_element("td", graded.submission.date),
        )
        return _ScoreRow(element, graded, cells)

    def _update_row(self, row: _ScoreRow, graded: GradedSubmission) -> _ScoreRow:
        """Redraw the totals, and the cell of each question that was graded again."""
        element, previous, cells = row
        cells[0].textContent = _format_total(graded.first_score)
        cells[1].textContent = _format_total(graded.score)
        is_regraded = map(is_not, graded.questions, previous.questions, strict=True)
        for index in compress(count(), is_regraded):
            if cell_index := self._cell_indices.get(index):
                [cell] = _clone_cells([_describe_question(graded.questions[index])])
                cells[cell_index].replaceWith(cell)
                cells[cell_index] = cell
        return _ScoreRow(element, graded, cells)

    def _arrange_rows(self, rows: dict[str, _ScoreRow]) -> None:
        for code in self._rows.keys() - rows.keys():
            self._rows.pop(code).element.remove()
        if list(self._rows) != list(rows):
            self._body.replaceChildren(*(row.element for row in rows.values()))
        self._rows = rows

    def _render_foot(self, report: GradeReport) -> None:
        submissions = report.submissions
        cells = _describe_totals(
            compute_mean([graded.first_score for graded in submissions]),
            compute_mean([graded.score for graded in submissions]),
        )
        first_means = report.compute_mean_first_scores()
        last_means = report.compute_mean_scores()
        cells += [
            _describe_scores(first_means[index], last_means[index])
            for index in self._question_indices
        ]
        seconds = round(compute_mean([graded.seconds for graded in submissions]))
        header = create_element("th", self._translate("results.average"), scope="row")
        times = (create_element("td", format_duration(seconds)), create_element("td"))
        self._foot.replaceChildren(create_element("tr", header, *_clone_cells(cells), *times))
