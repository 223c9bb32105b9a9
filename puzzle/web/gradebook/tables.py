"""Renders the gradebook's tables: on screen, on paper, and one pupil's history."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from itertools import batched

import js

from puzzle.core.tasks import Task
from puzzle.grading.gradebook import (
    BY_MEAN,
    BY_NAME,
    Gradebook,
    MarkColumn,
    PupilRow,
    compute_mean_score,
)
from puzzle.messages import Translator
from puzzle.web.browser.dom import Js, create_button, create_element, set_attributes
from puzzle.web.gradebook.names import format_isolated_pupil, isolate_text

type MeanRows = Mapping[str, Sequence[int | None]]  # `Gradebook.compute_means`, by row label
type TitleRenderer = Callable[[MarkColumn], Js]

_COLUMNS_PER_SHEET = 10
_LOW_SCORE = 50


def _format_score(score: int | None) -> str:
    return "–" if score is None else str(score)


@cache
def _get_cell_template(score: int | None) -> Js:
    shade = None
    if score == 100:
        shade = "right"
    elif score is not None and score < _LOW_SCORE:
        shade = "wrong"
    return create_element("td", _format_score(score), data_shade=shade)


@cache
def _get_cell_cloner(score: int | None) -> Js:
    """Return a bound `cloneNode`, so that a cell costs one call into JavaScript."""
    template = _get_cell_template(score)
    return template.cloneNode.bind(template, True)


def _render_score_row(heading: Js, scores: Iterable[int | None]) -> Js:
    row = create_element("tr")
    row.append(heading, *(_get_cell_cloner(score)() for score in scores))
    return row


def _create_row_heading(*children: Js) -> Js:
    return create_element("th", *children, scope="row")


def _list_cells(gradebook: Gradebook, row: PupilRow) -> list[int | None]:
    """Return the mean and then the scores. With many columns, a final mean would be off screen."""
    scores = gradebook.list_scores(row)
    return [compute_mean_score(scores), *scores]


def compute_mean_rows(translate: Translator, gradebook: Gradebook) -> Task[MeanRows]:
    """Return the means of each class, and of all of them if there are several."""
    groups = gradebook.group_rows()
    labelled = {
        translate("gradebook.class_mean", name=isolate_text(class_name)): rows
        for class_name, rows in groups.items()
        if class_name
    }
    if len(labelled) != 1 or "" in groups:
        labelled[translate("gradebook.overall_mean")] = [
            row for rows in groups.values() for row in rows
        ]
    mean_rows = {}
    for label, rows in labelled.items():
        yield 0
        *column_means, mean = gradebook.compute_means(rows)
        mean_rows[label] = [mean, *column_means]
    return mean_rows


def render_pupil_rows(
    translate: Translator, gradebook: Gradebook, has_roster: bool
) -> Task[dict[str, Js]]:
    """Return a table row for each row of `gradebook`, by its key."""
    elements = {}
    for index, row in enumerate(gradebook.rows):
        yield index / len(gradebook.rows)
        label = format_isolated_pupil(row.pupil)
        heading = _create_row_heading(create_button(label, "pupil", "quiet", data_value=row.key))
        if has_roster and row.status != "matched":
            heading.append(create_element("small", translate(f"gradebook.{row.status}")))
        elements[row.key] = _render_score_row(heading, _list_cells(gradebook, row))
    return elements


def render_table(
    translate: Translator, gradebook: Gradebook, mean_rows: MeanRows, render_title: TitleRenderer
) -> Js:
    """Return the table with its sort buttons and its means, and with an empty body."""
    labels = {
        BY_NAME: translate("roster.pupil"),
        BY_MEAN: translate("gradebook.mean"),
        **{column.quiz_id: render_title(column) for column in gradebook.columns},
    }
    buttons = (
        create_element(
            "button.sort",
            label,
            type="button",
            data_action="sort",
            data_value=sort_key,
        )
        for sort_key, label in labels.items()
    )
    headings = (create_element("th", button, scope="col") for button in buttons)
    means = (_render_score_row(_create_row_heading(label), mean_rows[label]) for label in mean_rows)
    return create_element(
        "table",
        create_element("thead", create_element("tr", *headings)),
        create_element("tbody"),
        create_element("tfoot", *means),
    )


def show_sort_order(table: Js, sort_key: str, is_descending: bool) -> None:
    direction = "descending" if is_descending else "ascending"
    for button in table.querySelectorAll(".sort"):
        is_active = button.getAttribute("data-value") == sort_key
        set_attributes(button.parentNode, aria_sort=direction if is_active else None)


def _render_heading_row(labels: Iterable[Js]) -> Js:
    headings = (create_element("th", label, scope="col") for label in labels)
    return create_element("thead", create_element("tr", *headings))


def render_sheets(
    translate: Translator, gradebook: Gradebook, mean_rows: MeanRows, render_title: TitleRenderer
) -> list[Js]:
    """Return tables that each fit the paper's width, and each repeat the names and the mean."""
    pupil_rows = [
        (format_isolated_pupil(row.pupil), _list_cells(gradebook, row)) for row in gradebook.rows
    ]

    def render_rows(
        tag: str, rows: Iterable[tuple[str, Sequence[int | None]]], indices: Sequence[int]
    ) -> Js:
        elements = (
            _render_score_row(
                _create_row_heading(label), (cells[0], *(cells[index + 1] for index in indices))
            )
            for label, cells in rows
        )
        return create_element(tag, *elements)

    caption = translate("gradebook.first" if gradebook.uses_first_score else "gradebook.last")
    sheets = []
    index_batches = batched(range(len(gradebook.columns)), _COLUMNS_PER_SHEET, strict=False)
    for indices in list(index_batches) or [()]:
        titles = (render_title(gradebook.columns[index]) for index in indices)
        sheets.append(
            create_element(
                "table",
                create_element("caption", caption),
                _render_heading_row(
                    (translate("roster.pupil"), translate("gradebook.mean"), *titles)
                ),
                render_rows("tbody", pupil_rows, indices),
                render_rows("tfoot", mean_rows.items(), indices),
            )
        )
    return sheets


def render_history(
    translate: Translator, class_book: Gradebook, row: PupilRow, render_title: TitleRenderer
) -> Js:
    """Return the marks of `row` beside the means of `class_book`, which holds the pupil's class."""
    class_means = class_book.compute_means(class_book.rows)
    lines = []
    for column, class_mean in zip(class_book.columns, class_means, strict=False):
        mark = row.marks.get(column.quiz_id)
        cells = [translate("gradebook.not_handed_in"), "–", "–"]
        if mark:
            date = js.Date.new(mark.timestamp * 1000.0).toLocaleDateString(translate.language)
            cells = [date, str(mark.first_score), str(mark.last_score)]
        link = create_element("a", render_title(column), href=f"#results/{column.quiz_id}")
        elements = (create_element("td", cell) for cell in (*cells, _format_score(class_mean)))
        lines.append(create_element("tr", _create_row_heading(link), *elements))
    labels = (
        translate("gradebook.quiz"),
        translate("results.date"),
        translate("gradebook.first"),
        translate("gradebook.last"),
        translate("gradebook.their_class"),
    )
    return create_element(
        "table.pupil-history", _render_heading_row(labels), create_element("tbody", *lines)
    )
