"""The lists of the Results page: questions, reversed pairs, changed marks and rejected codes."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

import js

from puzzle.core.document import Document
from puzzle.core.rules import to_percent
from puzzle.errors import truncate_text
from puzzle.grading.grader import GradeReport, RejectedCode
from puzzle.grading.mistakes import Reversal
from puzzle.grading.regrading import MarkChange
from puzzle.messages import Translator
from puzzle.web.browser.context import Context
from puzzle.web.browser.dom import Js, create_button, create_element, set_css_variables
from puzzle.web.browser.scope import Scope
from puzzle.web.gradebook.names import format_isolated_pupil
from puzzle.web.results import labels

_ROWS_PER_BATCH = 200
# Private-use characters that mark where a message has the two pieces of a pair.
_EARLIER_MARKER = "\ue000"
_LATER_MARKER = "\ue001"
_PAIR_MARKERS = re.compile(f"([{_EARLIER_MARKER}{_LATER_MARKER}])")


def render_in_batches[Entry](
    scope: Scope,
    translate: Translator,
    parent: Js,
    entries: Sequence[Entry],
    render_entry: Callable[[Entry], Js],
) -> Js:
    """Append the first batch of `entries` to `parent`. Return a button that appends the next."""
    more_button = create_button("", "more")

    def render_next_batch() -> None:
        rendered_count = parent.childElementCount
        parent.append(
            *map(render_entry, entries[rendered_count : rendered_count + _ROWS_PER_BATCH])
        )
        remaining_count = len(entries) - rendered_count - _ROWS_PER_BATCH
        more_button.hidden = remaining_count <= 0
        more_button.textContent = translate("results.more", count=remaining_count)

    def render_remaining(_: Js) -> None:
        while not more_button.hidden:
            render_next_batch()

    render_next_batch()
    scope.add_listener(js.window, "beforeprint", render_remaining)
    scope.bind_actions(more_button, {"more": render_next_batch})
    return more_button


class _ChartRow(NamedTuple):
    name: str
    note: str
    percent: int | None  # None if no answer counts


class DifficultyChart:
    """The questions, hardest first. Each has the action `review`, with its index as the value."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._translate = context.translate
        self._rows: dict[int, _ChartRow] = {}  # by question index, in the displayed order
        self._items: dict[int, Js] = {}
        self.element = create_element("ol.chart")

    def render_report(self, report: GradeReport, names: Sequence[str]) -> None:
        """Update the items that differ. `names` has each question's `format_question_name`."""
        indices = dict.fromkeys([*report.rank_questions_by_difficulty(), *range(len(names))])
        means = report.compute_mean_first_scores()
        rows = {
            index: self._describe_question(report, index, names[index], means[index])
            for index in indices
        }
        is_arranged = list(rows) == list(self._rows)
        for index, row in rows.items():
            previous = self._rows.get(index)
            if not previous or (previous.name, previous.note) != (row.name, row.note):
                self._items[index] = self._create_item(report.document, index, row)
                is_arranged = False
            elif previous.percent != row.percent:
                _show_percent(self._items[index], row.percent)
        self._rows = rows
        if not is_arranged:
            self.element.replaceChildren(*map(self._items.get, rows))

    def _describe_question(
        self, report: GradeReport, index: int, name: str, mean: float
    ) -> _ChartRow:
        key = report.assignment.keys[index]
        flags = {
            "excluded": key.is_excluded,
            "corrected": key.is_corrected,
            "has_accepted": key.accepted_answers,
        }
        notes = (self._translate(f"regrade.{flag}") for flag, is_set in flags.items() if is_set)
        is_counted = report.submissions and not key.is_excluded
        percent = to_percent(mean) if is_counted else None
        return _ChartRow(name, " · ".join(notes), percent)

    def _create_item(self, document: Document, index: int, row: _ChartRow) -> Js:
        name = labels.render_question_name(self._context, document, index)
        note = create_element("span.small", row.note) if row.note else None
        label = self._translate("regrade.review")
        item = create_element(
            "li",
            create_element("span.name", name, note),
            create_element("span.bar", aria_hidden="true"),
            create_element("span.figure"),
            create_button(
                label, "review", data_value=str(index), aria_label=f"{label}: {row.name}"
            ),
        )
        _show_percent(item, row.percent)
        return item


def _show_percent(chart_item: Js, percent: int | None) -> None:
    set_css_variables(chart_item.querySelector(".bar"), part=(percent or 0) / 100)
    chart_item.querySelector(".figure").textContent = "–" if percent is None else f"{percent}%"


def render_mark_changes(translate: Translator, changes: Sequence[MarkChange]) -> Js:
    """Return a line for each of `changes`. One text node is far cheaper than an element each."""

    def format_change(change: MarkChange) -> str:
        before, after = change
        pairs = {
            "first": (to_percent(before.first_score), to_percent(after.first_score)),
            "last": (to_percent(before.score), to_percent(after.score)),
        }
        if pairs["first"] == pairs["last"]:
            figures = ["{}% → {}%".format(*pairs["last"])]
        else:
            figures = [
                translate(f"regrade.{name}_change", old=old, new=new)
                for name, (old, new) in pairs.items()
                if old != new
            ]
        return f"{format_isolated_pupil(after.submission.pupil)}: {' · '.join(figures)}"

    lines = "\n".join(map(format_change, changes))
    label = translate("regrade.changed", count=len(changes))
    return create_element("div.changed-marks", lines, tabindex=0, role="region", aria_label=label)


def render_reversals(context: Context, document: Document, pairs: Sequence[Reversal]) -> Js:
    translate = context.translate

    def render_item(pair: Reversal) -> Js:
        index = pair.question_index
        has_math = document.questions[index].math
        pieces = {
            _EARLIER_MARKER: labels.render_label(context, pair.earlier, has_math),
            _LATER_MARKER: labels.render_label(context, pair.later, has_math),
        }
        message = translate(
            "results.pair",
            earlier=_EARLIER_MARKER,
            later=_LATER_MARKER,
            wrong=pair.reversed_count,
            asked=pair.answer_count,
        )
        parts = (pieces.get(part, part) for part in _PAIR_MARKERS.split(message))
        name = labels.render_question_name(context, document, index) if document.is_set else None
        return create_element(
            "li", create_element("span", *parts), create_element("span.small", name)
        )

    return (
        create_element("ol.lines", *map(render_item, pairs))
        if pairs
        else create_element("p", translate("results.no_pairs"))
    )


def render_rejected_codes(
    scope: Scope, translate: Translator, entries: Sequence[RejectedCode]
) -> list[Js]:
    """Return the list and its pagination button. A button's value is its entry's index."""

    def render_item(index: int) -> Js:
        rejected = entries[index]
        submission = rejected.submission
        label = (
            f"{format_isolated_pupil(submission.pupil)}, {submission.date}"
            if submission
            else rejected.name
        )
        actions = {}
        if rejected.counted:
            actions = {
                "prefer-repeat": "results.prefer_repeat",
                "count-repeat": "results.code_second",
            }
        elif rejected.reason == "code_other_quiz":
            actions = {"code_other_quiz": "results.code_other_quiz"}
        buttons = (
            create_button(translate(key), action, data_value=str(index))
            for action, key in actions.items()
        )
        name = create_element("b", create_element("bdi", label or truncate_text(rejected.code, 24)))
        reason = translate(f"error.{rejected.reason}")
        return create_element("li", create_element("span", name, f": {reason}"), *buttons)

    if not entries:
        return []
    list_element = create_element("ul.lines.left-out")
    return [
        list_element,
        render_in_batches(scope, translate, list_element, range(len(entries)), render_item),
    ]
