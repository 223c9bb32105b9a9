"""The gradebook's table with its filters, and the actions on what it displays."""

import js

from puzzle.core.pupil import format_pupil
from puzzle.core.tasks import Task
from puzzle.grading.csv_export import BYTE_ORDER_MARK
from puzzle.grading.gradebook import BY_ROSTER, Gradebook, GradebookFilter
from puzzle.web.browser import clipboard, solving
from puzzle.web.browser.context import Context
from puzzle.web.browser.controls import create_text_input
from puzzle.web.browser.dom import (
    Js,
    create_button,
    create_checkbox,
    create_element,
    create_field,
    create_select,
    set_text,
)
from puzzle.web.browser.scope import Job, Scope
from puzzle.web.gradebook import tables
from puzzle.web.gradebook.names import format_isolated_pupil
from puzzle.web.sharing import modal

_ALL_CLASSES = "\t"  # No class name has a tab.
_CSV_HEADING_KEYS = ("roster.class", "roster.number", "roster.name", "gradebook.mean")


class GradebookView:
    def __init__(self, scope: Scope, context: Context, render_title: tables.TitleRenderer) -> None:
        translate = context.translate
        self._scope = scope
        self._context = context
        self._translate = translate
        self._render_title = render_title
        self._job = Job(scope)
        self._gradebook = Gradebook((), ())
        self._has_roster = False
        # `_class_book` has the class and title filters applied, and `_displayed` has all of them.
        self._class_book = self._gradebook
        self._displayed = self._gradebook
        self._mean_rows: tables.MeanRows = {}
        self._row_elements: dict[str, Js] = {}
        self._sort_key = BY_ROSTER
        self._is_descending = False
        self._class_select = create_select({}, "", name="class")
        self._score_select = create_select(
            {"last": translate("gradebook.last"), "first": translate("gradebook.first")}, "last"
        )
        self._name_input = create_text_input("pupil")
        self._title_input = create_text_input("quiz")
        self._missing_checkbox = create_checkbox(translate("gradebook.only_missing"), False)
        self._counts = create_element("p.small", role="status")
        self._table_region = create_element(
            "div.scores", role="region", tabindex=0, aria_label=translate("results.table")
        )
        filters = create_element(
            "div.gradebook-filters",
            create_field(translate("roster.class"), self._class_select),
            create_field(translate("gradebook.score"), self._score_select),
            create_field(translate("gradebook.find_pupil"), self._name_input),
            create_field(translate("gradebook.find_quiz"), self._title_input),
            self._missing_checkbox,
        )
        copy_button = clipboard.CopyButton(
            translate,
            translate("gradebook.copy_missing"),
            create_button(translate("gradebook.print"), "print", "", "print"),
        )
        copy_button.element.firstChild.prepend(
            create_button(translate("results.save_csv"), "csv", "primary", "file")
        )
        copy_button.bind_text_source(scope, self._format_missing_work)
        self.sheets = create_element("div.gradebook-sheets")
        self.element = create_element(
            "div.gradebook-view",
            filters,
            copy_button.element,
            self._counts,
            self._table_region,
            create_element("p.small", translate("gradebook.legend")),
            hidden=True,
        )
        scope.bind_actions(
            self.element,
            {
                "csv": self._save_csv,
                "print": lambda: js.print(),
                "sort": self._cycle_sort_order,
                "pupil": self._show_history,
            },
        )
        scope.add_listener(filters, "input", lambda _: self._job.start(self._apply_filters()))
        scope.add_listener(js.window, "beforeprint", self._render_sheets)
        scope.add_listener(js.window, "afterprint", lambda _: self.sheets.replaceChildren())

    def render_gradebook(self, gradebook: Gradebook, has_roster: bool) -> Task[None]:
        """Display `gradebook` under the current filters and order."""
        self._job.cancel()
        self._gradebook = gradebook
        self._has_roster = has_roster
        labels = {_ALL_CLASSES: self._translate("gradebook.all_classes")}
        for class_name in gradebook.group_rows():
            labels[class_name] = class_name or self._translate("roster.no_class")
        selected = self._class_select.value if self._class_select.length else _ALL_CLASSES
        self._class_select.replaceChildren(*create_select(labels, "").children)
        self._class_select.value = selected if selected in labels else _ALL_CLASSES
        yield from self._render_table()
        self.element.hidden = not gradebook.rows

    async def _apply_filters(self) -> None:
        await solving.run_task(self._render_table())

    def _read_filter(self) -> GradebookFilter:
        class_name = self._class_select.value
        return GradebookFilter(
            None if class_name == _ALL_CLASSES else class_name,
            self._name_input.value,
            self._title_input.value,
            self._missing_checkbox.firstChild.checked,
        )

    def _render_table(self) -> Task[None]:
        translate = self._translate
        selection = self._read_filter()
        gradebook = self._gradebook._replace(uses_first_score=self._score_select.value == "first")
        class_book = gradebook.apply_filter(selection._replace(name_query="", only_missing=False))
        if class_book != self._class_book or not self._row_elements:
            mean_rows = yield from tables.compute_mean_rows(translate, class_book)
            elements = yield from tables.render_pupil_rows(translate, class_book, self._has_roster)
            self._class_book = class_book
            self._mean_rows = mean_rows
            self._row_elements = elements
            self._table_region.replaceChildren(
                tables.render_table(translate, class_book, mean_rows, self._render_title)
            )
        self._displayed = gradebook.apply_filter(selection)
        self._arrange_rows()
        counts = translate(
            "gradebook.counts", pupils=len(self._displayed.rows), quizzes=len(class_book.columns)
        )
        set_text(self._counts, counts)

    def _sort_displayed(self) -> Gradebook:
        rows = self._displayed.sort_rows(self._sort_key, self._is_descending)
        return self._displayed._replace(rows=rows)

    def _arrange_rows(self) -> None:
        table = self._table_region.firstChild
        elements = (self._row_elements[row.key] for row in self._sort_displayed().rows)
        table.querySelector("tbody").replaceChildren(*elements)
        tables.show_sort_order(table, self._sort_key, self._is_descending)

    def _cycle_sort_order(self, sort_key: str) -> None:
        """Sort by `sort_key` ascending, then descending, and then return to roster order."""
        is_repeated = sort_key == self._sort_key
        self._sort_key = BY_ROSTER if is_repeated and self._is_descending else sort_key
        self._is_descending = is_repeated and not self._is_descending
        self._arrange_rows()

    def _render_sheets(self, _: Js) -> None:
        sheets = tables.render_sheets(
            self._translate, self._sort_displayed(), self._mean_rows, self._render_title
        )
        self.sheets.replaceChildren(*sheets)

    def _save_csv(self) -> None:
        translate = self._translate
        csv_text = self._displayed.to_csv(list(map(translate, _CSV_HEADING_KEYS)))
        score_name = translate(f"gradebook.{self._score_select.value}")
        title_parts = (translate("gradebook.title"), self._read_filter().class_name, score_name)
        clipboard.download_text(
            " ".join(filter(None, title_parts)), ".csv", BYTE_ORDER_MARK + csv_text
        )

    async def _format_missing_work(self) -> str:
        translate = self._translate
        missing_work = self._class_book.find_missing_work()
        lines = [
            translate(
                "gradebook.missing_line",
                name=format_pupil(row.pupil),
                titles=translate("gradebook.comma").join(
                    column.title for column in missing_work[row.key]
                ),
            )
            for row in self._displayed.rows
            if row.key in missing_work
        ]
        return "\n".join(lines) or translate("roster.nobody_missing")

    def _show_history(self, row_key: str) -> None:
        row = next(row for row in self._displayed.rows if row.key == row_key)
        gradebook = self._gradebook._replace(uses_first_score=self._displayed.uses_first_score)
        class_book = gradebook.apply_filter(GradebookFilter(row.pupil.class_name))
        table = tables.render_history(self._translate, class_book, row, self._render_title)
        title = format_isolated_pupil(row.pupil)
        modal.open_dialog(self._scope.create_child(), self._context, self.element, title, table)
