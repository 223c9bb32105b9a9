"""The text box. It shows an embedded photo as `photo:1`, because a data URL would fill it."""

import re
from collections.abc import Callable
from typing import NamedTuple

import js

from puzzle.messages import Translator
from puzzle.web.browser.dom import Js, create_element
from puzzle.web.browser.scope import Scope
from puzzle.web.editor.card_list import get_common_prefix_length

# Chromium's time to set a textarea's value is quadratic in the line count.
MAX_LINE_COUNT = 5000

# Each pattern starts with a literal, not the lookbehind, which makes a search much faster.
_PHOTO_URL = re.compile(r"data:image/(?<=\]\(data:image/)[^\s()]++(?=\))")
_PHOTO_PLACEHOLDER = re.compile(r"photo:(?<=\]\(photo:)[0-9]++(?=\))")


class Paste(NamedTuple):
    head: str  # the text before the selection
    text: str
    tail: str  # the text after the selection
    html: str


class TextBox:
    def __init__(
        self,
        scope: Scope,
        translate: Translator,
        on_input: Callable[[str, str], str],
        on_paste: Callable[[Paste], bool],
    ) -> None:
        """`on_input` receives the text and an undo group, and returns the text that it stored.

        If that differs, the box shows it on losing focus, so that nothing changes under the caret.

        `on_paste` returns whether it handled the paste. If not, the browser inserts the text.
        """
        self._on_input = on_input
        self._on_paste = on_paste
        self._translate = translate
        self._placeholders: dict[str, str] = {}  # by data URL
        self._text = ""
        self.base_text = ""  # the text before the current run of typing
        self.element = create_element(
            "textarea", name="body", dir="auto", rows=10, spellcheck="false"
        )
        self.element.setAttribute("autocapitalize", "off")
        scope.add_listener(self.element, "input", self._on_input_event)
        scope.add_listener(self.element, "beforeinput", self._on_before_input_event)
        scope.add_listener(self.element, "change", lambda _: self._render_text())
        scope.add_listener(self.element, "copy", self._on_copy_event)
        scope.add_listener(self.element, "cut", self._on_copy_event)
        scope.add_listener(js.document, "paste", self._on_paste_event, capture=True)

    def set_text(self, text: str) -> None:
        if text != self._text:
            self._text = text
            self._render_text()

    def _render_text(self) -> None:
        self.base_text = self._text
        old_value = self.element.value
        new_value = _PHOTO_URL.sub(self._get_placeholder, self._text)
        is_too_long = new_value.count("\n") >= MAX_LINE_COUNT
        if is_too_long:
            new_value = self._translate("editor.box_full", maximum=MAX_LINE_COUNT)
        self.element.readOnly = is_too_long
        if new_value == old_value:
            return
        self.element.value = new_value
        if js.document.activeElement == self.element:
            self._move_caret_after_change(old_value, new_value)

    def _move_caret_after_change(self, old_value: str, new_value: str) -> None:
        start = get_common_prefix_length(old_value, new_value)
        suffix_length = get_common_prefix_length(old_value[start:][::-1], new_value[start:][::-1])
        end = len(new_value) - suffix_length
        caret = len(_encode_utf16(new_value[:end])) // 2
        self.element.setSelectionRange(caret, caret)

    def _get_placeholder(self, photo_url: re.Match[str]) -> str:
        return self._placeholders.setdefault(photo_url[0], f"photo:{len(self._placeholders) + 1}")

    def _expand_placeholders(self, text: str) -> str:
        urls = {placeholder: url for url, placeholder in self._placeholders.items()}
        return _PHOTO_PLACEHOLDER.sub(lambda match: urls.get(match[0], match[0]), text)

    def _on_input_event(self, event: Js) -> None:
        self._text = self._expand_placeholders(self.element.value)
        input_type = str(getattr(event, "inputType", ""))
        undo_group = ""
        if input_type.endswith(("Text", "Backward", "Forward")):
            # Keystrokes form one undo step until the line count or the operation changes.
            operation = input_type[:6]  # "insert" or "delete"
            line_count = self._text.count("\n")
            undo_group = f"box {operation} {line_count}"
        self._text = self._on_input(self._text, undo_group)
        if _PHOTO_URL.search(self.element.value):  # The browser inserted a pasted photo.
            self._render_text()

    def _on_copy_event(self, event: Js) -> None:
        """Copy or cut photos as data URLs, since a placeholder is valid in this box only."""
        _, selection, _ = self._split_at_selection()
        expanded = self._expand_placeholders(selection)
        if expanded == selection:
            return
        event.preventDefault()
        event.clipboardData.setData("text/plain", expanded)
        if event.type == "cut":
            self.element.setRangeText("")
            self._on_input_event(event)

    def _split_at_selection(self) -> tuple[str, str, str]:
        """Return the text before, inside and after the selection."""
        encoded = _encode_utf16(self.element.value)
        start = 2 * self.element.selectionStart
        end = 2 * self.element.selectionEnd
        return (
            _decode_utf16(encoded[:start]),
            _decode_utf16(encoded[start:end]),
            _decode_utf16(encoded[end:]),
        )

    def _on_before_input_event(self, event: Js) -> None:
        """Detect a paste from a mobile keyboard, which arrives as one `insertText` event."""
        if event.inputType == "insertText" and event.data and "\n" in event.data.strip():
            self._dispatch_paste(event, event.data, "")

    def _on_paste_event(self, event: Js) -> None:
        """Handle a paste into the box or, while the box is blank, outside any field or dialog."""
        requires_focus = event.target.closest("input, textarea, dialog") or self._text.strip()
        is_for_box = event.target == self.element or not requires_focus
        text = event.clipboardData.getData("text/plain")
        if text.strip() and is_for_box and not self.element.readOnly:
            self._dispatch_paste(event, text, event.clipboardData.getData("text/html"))

    def _dispatch_paste(self, event: Js, text: str, html: str) -> None:
        head, _, tail = self._split_at_selection()
        paste = Paste(
            self._expand_placeholders(head),
            self._expand_placeholders(text.replace("\r\n", "\n")),
            self._expand_placeholders(tail),
            html,
        )
        if self._on_paste(paste):
            event.preventDefault()


def _encode_utf16(text: str) -> bytes:
    """Encode `text` with two bytes for each code unit, the unit of a textarea's offsets."""
    return text.encode("utf-16-le", "surrogatepass")


def _decode_utf16(data: bytes) -> str:
    return data.decode("utf-16-le", "replace")
