"""The import report: notices, ambiguities and errors, with controls for the import's choices."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from puzzle.editor.import_job import ImportJob
from puzzle.errors import PuzzleError, truncate_text
from puzzle.formats import lists
from puzzle.web.browser.context import Context
from puzzle.web.browser.dom import (
    Js,
    create_button,
    create_element,
    create_field,
    create_select,
    focus_element,
    has_focus,
    scroll_into_view,
)
from puzzle.web.browser.scope import Scope
from puzzle.web.editor.import_preview import build_preview
from puzzle.web.editor.source_lines import SourceLines
from puzzle.web.editor.table_grid import build_table_grid

_MAX_SAMPLE_ITEMS = 8


class ImportReport:
    """`EditorPage` handles this report's `undo`, `keep` and `dismiss` actions."""

    def __init__(
        self,
        scope: Scope,
        context: Context,
        on_choice: Callable[[], None],
        on_encoding_change: Callable[[str], None],
    ) -> None:
        """`on_choice` is called after the job's choices or its selected sheets have changed."""
        self._context = context
        self._translate = context.translate
        self._on_choice = on_choice
        self._on_encoding_change = on_encoding_change
        self._job: ImportJob | None = None
        self._render_key: object = None
        self._click_handlers: list[Callable[[], object]] = []  # indexed by a button's `data-value`
        self.encodings: Sequence[str] = ()  # set when a file is opened
        self._source_lines = SourceLines(scope, self._translate, on_choice)
        self.element = create_element("section.report", hidden=True, tabindex=-1)
        self.element.ariaLabel = self._translate("report.name")
        scope.bind_actions(self.element, {"offer": self._on_button_click})
        scope.add_listener(self.element, "change", self._on_select_change)

    def render(self, job: ImportJob | None) -> str:
        """Render `job`. Return the text for screen readers, or "" if nothing has changed."""
        render_key = job and (
            job,
            job.preview_result,
            job.preview_index,
            job.selected_indexes,
            job.replaces_set,
        )
        if render_key == self._render_key:
            return ""
        self._job = job
        self._render_key = render_key
        self._click_handlers = []
        focused = has_focus(self.element) and self.element.querySelector(":focus")
        has_line_focus = focused and focused.closest(".source-lines")
        sections = list(self._build_sections(job)) if job else []
        self._replace_sections(sections)
        self.element.hidden = not sections
        self.element.toggleAttribute("data-waiting", bool(job and job.needs_input))
        if has_line_focus and sections:
            self._source_lines.focus_line()
        elif focused:
            focus_element(self._find_equivalent_control(focused) or self.element)
        return " ".join(line.textContent for line in self.element.querySelectorAll("[data-news]"))

    def scroll_to_news(self) -> None:
        """Scroll the page to the report, and the source lines to a new error."""
        self._source_lines.scroll_to_error()
        scroll_into_view(self.element)

    def _replace_sections(self, sections: Sequence[Js]) -> None:
        """Replace the children, preserving the scroll position of the source lines."""
        line_list = self._source_lines.element.querySelector(".source-lines")
        scroll_top = line_list.scrollTop
        self.element.replaceChildren(*sections)
        if scroll_top:  # The assignment forces a layout.
            line_list.scrollTop = scroll_top

    def _find_equivalent_control(self, removed: Js) -> Js:
        """Return the control with the name and ARIA label of `removed`, or None."""
        if removed.name or removed.ariaLabel:
            for control in self.element.querySelectorAll("button, select"):
                if (control.name, control.ariaLabel) == (removed.name, removed.ariaLabel):
                    return control
        return None

    def _build_sections(self, job: ImportJob) -> Iterator[Js]:
        translate = self._translate
        result = job.preview_result
        if not job.has_report:
            return
        if len(job.sources) > 1:
            yield from self._build_sheet_controls(job)
        if result.error:
            yield self._build_error(result.error, job.file_name)
        if result.doubts:
            yield from self._build_ambiguity(result.doubts[0], job.answer_previews)
        elif job.needs_placement:
            yield from self._build_placement_choice(job)
        yield from self._build_notices(job)
        if result.table:
            requested = job.choices[job.preview_index]
            yield build_table_grid(
                translate, result.table, requested, result.choices, self._build_choice_button
            )
        elif result.puzzle and not job.selected_indexes:
            entries = result.puzzle.questions[0].to_body()[:_MAX_SAMPLE_ITEMS]
            items = (
                create_element("li", truncate_text(entry.text, 60), dir="auto") for entry in entries
            )
            yield create_element("ol.sample", *items)
        if encoding := job.sources[0].encoding:
            labels = {name: translate(f"encoding.{name}") for name in self.encodings}
            yield create_field(
                translate("report.encoding"), create_select(labels, encoding, name="encoding")
            )
        if job.has_line_roles:
            self._source_lines.render(job)
            yield self._source_lines.element
        offer_buttons = map(self._build_offer_button, result.offers)
        yield create_element("div.buttons", *offer_buttons, self._build_close_button(job))

    def _build_error(self, error: PuzzleError, file_name: str) -> Js:
        message = self._context.format_error(error)
        if file_name:
            cause = self._translate.format_error(error)
            name = truncate_text(file_name, 60)
            message = self._translate("editor.refused", name=name, cause=cause)
        return create_element("p.error", message, data_news=True)

    def _build_ambiguity(
        self, ambiguity: lists.Ambiguity, previews: Sequence[lists.ImportResult]
    ) -> Iterator[Js]:
        message = self._translate(f"ambiguity.{ambiguity.code}", **ambiguity.details)
        yield create_element("p.doubt", message, data_news=True)
        buttons = map(self._build_offer_button, ambiguity.answers)
        if previews:
            options = (
                create_element("div", build_preview(self._translate, preview), button)
                for preview, button in zip(previews, buttons, strict=True)
            )
            yield create_element("div.previews", *options)
        else:
            yield create_element("div.buttons", *buttons)

    def _build_placement_choice(self, job: ImportJob) -> Iterator[Js]:
        translate = self._translate
        count = len(job.target.state.draft.questions)
        yield create_element("p.doubt", translate("placement.ask", count=count), data_news=True)
        yield create_element(
            "div.buttons",
            self._build_button(translate("placement.set"), partial(job.set_placement, True), ""),
            self._build_button(
                translate("placement.question"), partial(job.set_placement, False), ""
            ),
        )

    def _build_notices(self, job: ImportJob) -> Iterator[Js]:
        translate = self._translate
        messages = [
            translate(f"notice.{notice.code}", **notice.details)
            for notice in job.preview_result.notices
        ]
        if job.file_name and not job.needs_input:
            message = translate(
                "report.opened_apart" if job.starts_new_draft else "report.opened",
                name=truncate_text(job.file_name, 60),
            )
            messages.insert(0, message)
        if len(job.selected_indexes) > 1:
            messages += [
                translate("report.sheet_left_out", name=source.name)
                for index, source in enumerate(job.sources)
                if index not in job.selected_indexes
            ]
        if messages:
            undo_button = None
            if not job.needs_input:
                undo_button = create_button(translate("undo"), "undo", "quiet", "undo")
            yield create_element(
                "div.notices", create_element("p", " ".join(messages), data_news=True), undo_button
            )

    def _build_close_button(self, job: ImportJob) -> Js:
        if not job.needs_input:
            return create_button(self._translate("report.done"), "dismiss", "quiet", "check")
        if job.file_name or job.is_applied or job.needs_placement:
            return create_button(self._translate("editor.cancel"), "dismiss", "quiet")
        return create_button(self._translate("report.keep"), "keep", "quiet")

    def _build_sheet_controls(self, job: ImportJob) -> Iterator[Js]:
        def build_select_button(label: str, indexes: Sequence[int], classes: str) -> Js:
            return self._build_button(label, partial(job.select_sources, indexes), classes)

        translate = self._translate
        valid_indexes = job.valid_indexes
        labels = {
            str(index): source.name or str(index + 1) for index, source in enumerate(job.sources)
        }
        sheet_select = create_select(labels, str(job.preview_index), name="sheet")
        yield create_field(translate("report.sheets", count=len(labels)), sheet_select)
        buttons = create_element("div.buttons")
        if job.preview_index in valid_indexes and list(job.selected_indexes) != [job.preview_index]:
            label = translate("report.take_sheet")
            buttons.append(build_select_button(label, [job.preview_index], "primary"))
        if job.can_combine and len(valid_indexes) > 1 and job.selected_indexes != valid_indexes:
            label = translate("report.take_all", count=len(valid_indexes))
            buttons.append(build_select_button(label, valid_indexes, ""))
        yield buttons

    def _build_offer_button(self, offer: lists.Offer) -> Js:
        label = self._translate(f"offer.{offer.code}", **offer.details)
        return self._build_choice_button(label, offer.choices)

    def _build_choice_button(self, label: str, choices: lists.Choices) -> Js:
        assert self._job
        return self._build_button(label, partial(self._job.set_choices, choices), "")

    def _build_button(self, label: str, on_click: Callable[[], object], classes: str) -> Js:
        self._click_handlers.append(on_click)
        return create_button(label, "offer", classes, data_value=str(len(self._click_handlers) - 1))

    def _on_button_click(self, handler_index: str) -> None:
        self._click_handlers[int(handler_index)]()
        self._on_choice()

    def _on_select_change(self, event: Js) -> None:
        if event.target.name == "encoding":
            self._on_encoding_change(event.target.value)
        elif self._job and event.target.name == "sheet":
            self._job.preview_index = int(event.target.value)
            self._on_choice()
