"""The imported text line by line, with controls that change a line's role.

Only one page of lines is in the DOM, and none while the section is closed.
"""

from collections.abc import Callable, Sequence

from puzzle.editor.import_job import ImportJob
from puzzle.errors import truncate_text
from puzzle.formats.lists.models import CHOOSABLE_ROLES, LineRole
from puzzle.formats.lists.roles import SourceLine, find_similar_lines, list_source_lines
from puzzle.messages import Translator
from puzzle.web.browser.dom import (
    Js,
    create_button,
    create_checkbox,
    create_element,
    has_focus,
    scroll_into_view,
    set_enabled,
)
from puzzle.web.browser.scope import Scope

_PAGE_SIZE = 40
_MAX_LINE_LENGTH = 120
_KEY_OFFSETS = {"ArrowUp": -1, "ArrowDown": 1, "PageUp": -_PAGE_SIZE, "PageDown": _PAGE_SIZE}
_ROLES_BY_KEY = {f"Digit{number}": role for number, role in enumerate(CHOOSABLE_ROLES, start=1)}


class SourceLines:
    def __init__(self, scope: Scope, translate: Translator, on_choice: Callable[[], None]) -> None:
        """`on_choice` is called after the roles in the job's choices have changed."""
        self._translate = translate
        self._on_choice = on_choice
        self._job: ImportJob | None = None
        self._lines: Sequence[SourceLine] = ()
        self._index = 0  # in `_lines`, of the line that is in the tab order
        self._list = create_element("ul.source-lines")
        self._pager = create_element("div.buttons.source-pager")
        self.element = create_element(
            "details.source",
            create_element("summary", translate("source.heading")),
            create_element(
                "p.small",
                translate("source.help"),
                create_element("span.source-keys", " ", translate("source.keys")),
            ),
            self._list,
            self._pager,
        )
        scope.bind_actions(
            self.element,
            {
                "source-line": self._on_line_click,
                "source-role": self._on_role_click,
                "source-page": lambda index: self._select_line(int(index)),
            },
        )
        scope.add_listener(self.element, "toggle", self._on_toggle)
        scope.add_listener(self._list, "keydown", self._on_key_down)

    def render(self, job: ImportJob) -> None:
        """Show the previewed source of `job`. It opens for a worksheet, or at an error's line."""
        result = job.preview_result
        is_new_job = job is not self._job
        self._job = job
        self._lines = list_source_lines(job.sources[job.preview_index], result)
        self._index = min(self._index, len(self._lines) - 1)
        if is_new_job:
            error_indexes = [
                index for index, line in enumerate(self._lines) if line.number == result.error_line
            ]
            self._index = error_indexes[0] if error_indexes else 0
            self.element.open = bool(error_indexes) or result.choices.shape == "worksheet"
        self._render_page()

    def scroll_to_error(self) -> None:
        """Centre the error's line in the list, unless the author is working in the list."""
        line = self._list.querySelector("[data-error]")
        if line and not has_focus(self._list):
            bounds = line.getBoundingClientRect()
            viewport = self._list.getBoundingClientRect()
            self._list.scrollTop += (
                bounds.top - viewport.top - (viewport.height - bounds.height) / 2
            )

    def focus_line(self) -> None:
        if button := self._list.querySelector("[tabindex='0']"):
            button.focus()

    def _on_toggle(self, _: Js) -> None:
        if not self._list.firstChild:
            self._render_page()

    def _render_page(self) -> None:
        start = self._index - self._index % _PAGE_SIZE
        end = min(start + _PAGE_SIZE, len(self._lines))
        indexes = range(start, end) if self.element.open else ()
        scroll_top = self._list.scrollTop
        self._list.replaceChildren(*map(self._build_line, indexes))
        if scroll_top:  # The assignment forces a layout.
            self._list.scrollTop = scroll_top
        self._pager.hidden = len(self._lines) <= _PAGE_SIZE
        self._pager.replaceChildren(
            self._build_page_button("source.previous", start - _PAGE_SIZE),
            create_element(
                "span",
                self._translate("source.range", first=start + 1, last=end, total=len(self._lines)),
            ),
            self._build_page_button("source.next", end),
        )

    def _build_page_button(self, message_key: str, index: int) -> Js:
        label = self._translate(message_key)
        button = create_button(label, "source-page", "quiet", data_value=str(index))
        set_enabled(button, index in range(len(self._lines)))
        return button

    def _build_line(self, index: int) -> Js:
        assert self._job
        line = self._lines[index]
        button = create_element(
            "button",
            create_element("span.source-role", self._translate(f"role.{line.role}")),
            " ",
            create_element(
                "span.source-text", truncate_text(line.text, _MAX_LINE_LENGTH), dir="auto"
            ),
            type="button",
            data_action="source-line",
            data_value=str(index),
            aria_expanded="false",
            tabindex="0" if index == self._index else "-1",
        )
        has_error = line.number == self._job.preview_result.error_line
        return create_element("li", button, data_role=line.role, data_error=has_error)

    def _build_picker(self) -> Js:
        translate = self._translate
        line = self._lines[self._index]
        buttons = (
            create_button(
                translate(f"role.{role}"),
                "source-role",
                data_value=str(index),
                aria_pressed="true" if role == line.role else "false",
                aria_keyshortcuts=str(index + 1),
            )
            for index, role in enumerate(CHOOSABLE_ROLES)
        )
        similar_count = len(find_similar_lines(self._lines, line))
        checkbox = create_checkbox(translate("source.similar", count=similar_count), False)
        return create_element(
            "div.role-picker",
            checkbox if similar_count > 1 else None,
            create_element("div.buttons", *buttons),
            role="group",
            aria_label=translate("source.picker"),
        )

    def _select_line(self, index: int) -> None:
        """Close the picker and focus the line at `index`, which may be on another page."""
        self._index = max(0, min(index, len(self._lines) - 1))
        self._render_page()
        self.focus_line()

    def _on_line_click(self, index: str) -> None:
        was_open = int(index) == self._index and self._list.querySelector(".role-picker")
        self._select_line(int(index))
        if not was_open:
            button = self._list.querySelector("[tabindex='0']")
            button.ariaExpanded = "true"
            picker = self._build_picker()
            button.after(picker)
            scroll_into_view(picker)

    def _on_role_click(self, role_index: str) -> None:
        includes_similar = bool(self._list.querySelector("input:checked"))
        self._set_role(CHOOSABLE_ROLES[int(role_index)], includes_similar)

    def _set_role(self, role: LineRole, includes_similar: bool) -> None:
        assert self._job
        line = self._lines[self._index]
        self._select_line(self._index)
        self._job.set_role(
            find_similar_lines(self._lines, line) if includes_similar else [line], role
        )
        self._on_choice()

    def _on_key_down(self, event: Js) -> None:
        if event.ctrlKey or event.metaKey or event.altKey:
            return
        indexes = {key: self._index + offset for key, offset in _KEY_OFFSETS.items()}
        indexes |= {"Home": 0, "End": len(self._lines) - 1, "Escape": self._index}
        if event.key in indexes:
            event.preventDefault()
            self._select_line(indexes[event.key])
        elif event.code in _ROLES_BY_KEY:
            event.preventDefault()
            includes_similar = event.shiftKey or self._list.querySelector("input:checked")
            self._set_role(_ROLES_BY_KEY[event.code], bool(includes_similar))
