"""A player's root element, which shows one screen at a time below the set's bar."""

from puzzle.web.browser.context import Context
from puzzle.web.browser.dom import Js, create_element, focus_element, set_attributes
from puzzle.web.browser.scope import Scope

# These controls can appear under the pointer between the two clicks of a double click.
_SINGLE_CLICK_CONTROLS = ":is(.set-summary, .save-choices) :is(a, button)"


def _ignore_repeated_click(event: Js) -> None:
    if event.detail > 1 and event.target.closest(_SINGLE_CLICK_CONTROLS):
        event.preventDefault()
        event.stopPropagation()


class ScreenHost:
    """`player_scope` lasts as long as the player, and `scope` as long as the current screen.

    An error in either is shown below the screen.
    """

    def __init__(self, parent_scope: Scope, context: Context) -> None:
        self._context = context
        self.player_scope = parent_scope.create_child(self._show_error)
        self.scope = self.player_scope.create_child()
        self.set_bar = create_element("div.set-bar")
        self.body = create_element("div")
        self._error = create_element("p.error", role="alert")
        self._live_region = create_element(
            "div.visually-hidden", role="status", aria_live="polite", aria_atomic="true"
        )
        self.root = create_element(
            "div.player", self.set_bar, self.body, self._error, self._live_region, tabindex=-1
        )
        set_attributes(self.root, data_narabe=True, lang=context.translate.language)
        self.player_scope.add_listener(self.root, "click", _ignore_repeated_click, capture=True)

    def close_screen(self) -> None:
        """Release the current screen's listeners and timers, and clear its error and state."""
        self.scope.close()
        self.scope = self.player_scope.create_child()
        self._error.textContent = ""
        set_attributes(self.root, data_kind=None, data_state="playing")

    def set_bar_elements(self, elements: list[Js]) -> None:
        self.set_bar.hidden = not elements
        self.set_bar.replaceChildren(*elements)

    def focus_heading(self) -> None:
        focus_element(self.body.querySelector("h1, h2"))

    def announce_text(self, text: str) -> None:
        # A screen reader announces a new node even if its text equals the previous one's.
        self._live_region.replaceChildren(create_element("span", text))

    def _show_error(self, error: Exception) -> None:
        self._error.textContent = self._context.format_error(error)
