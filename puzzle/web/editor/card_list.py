"""A column of cards that are selected by a click and reordered by dragging a grip."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import compress
from time import perf_counter

import js

from puzzle.web.browser.dom import Js, Point, create_element, set_attributes
from puzzle.web.browser.edge_scroll import EdgeScroller
from puzzle.web.browser.scope import Scope

_BATCH_SECONDS = 0.03
_MIN_BATCH_SIZE = 15


def get_common_prefix_length(old: Sequence[object], new: Sequence[object]) -> int:
    for index, (old_item, new_item) in enumerate(zip(old, new, strict=False)):
        if old_item is not new_item and old_item != new_item:
            return index
    return min(len(old), len(new))


@dataclass
class _CardDrag:
    from_index: int
    to_index: int
    grab_offset: float  # in pixels from the card's top
    pointer: Point
    scroll: EdgeScroller


class CardList[Value]:
    def __init__(
        self,
        scope: Scope,
        render_face: Callable[[Js, Value], None],
        on_select: Callable[[int], object],
        on_move: Callable[[int, int], object],
        on_rendered: Callable[[], object] = lambda: None,
    ) -> None:
        """`render_face` renders a value into a card's face, which is a button.

        Many faces are rendered in batches, and `on_rendered` is called after the last.
        """
        self._on_rendered = on_rendered
        self._batch_timer = scope.create_timer(self._render_batch)
        self._is_stale: list[bool] = []  # for each card, whether its face awaits rendering
        self._render_face = render_face
        self._on_select = on_select
        self._on_move = on_move
        self._values: Sequence[Value] = ()
        self._drag: _CardDrag | None = None
        self._frame_timer = scope.create_timer(self._update_drag)
        self._template = create_element(
            "li",
            create_element("button.card-face", type="button"),
            create_element("span.card-grip"),
        )
        self.cards: list[Js] = []
        self.element = create_element("ol.card-list")
        scope.add_listener(self.element, "click", self._on_click)
        scope.add_listener(self.element, "pointerdown", self._on_pointer_down)
        scope.add_listener(self.element, "pointermove", self._on_pointer_move)
        scope.add_listener(self.element, "pointerup", lambda _: self._end_drag(commit=True))
        scope.add_listener(self.element, "pointercancel", lambda _: self._end_drag(commit=False))

    def render(self, values: Sequence[Value]) -> None:
        """Show `values`. Cards in the unchanged prefix and suffix are not rendered again."""
        old_values = self._values
        start = get_common_prefix_length(old_values, values)
        suffix_length = get_common_prefix_length(old_values[start:][::-1], values[start:][::-1])
        old_end = len(old_values) - suffix_length
        old_cards = self.cards[start:old_end]
        changed_values = values[start : len(values) - suffix_length]
        for card in old_cards[len(changed_values) :]:
            card.remove()
        added_cards = [self._template.cloneNode(True) for _ in changed_values[len(old_cards) :]]
        changed_cards = old_cards[: len(changed_values)] + added_cards
        if suffix_length:
            self.cards[-suffix_length].before(*added_cards)
        else:
            self.element.append(*added_cards)
        self.cards[start:old_end] = changed_cards
        self._is_stale[start:old_end] = [True] * len(changed_cards)
        self._values = values
        self._render_batch()

    def _render_batch(self) -> None:
        deadline = perf_counter() + _BATCH_SECONDS
        for count, index in enumerate(compress(range(len(self.cards)), self._is_stale)):
            if count >= _MIN_BATCH_SIZE and perf_counter() > deadline:
                self._batch_timer.schedule_after(0)
                return
            self._render_card(index)
        self._on_rendered()

    def _render_card(self, index: int) -> None:
        self._is_stale[index] = False
        self._render_face(self.cards[index].firstChild, self._values[index])

    def set_exclusive_state(self, index: int | None, attribute: str) -> Js:
        """Set the ARIA state `attribute` on the face of card `index` only, and return that face."""
        if index is not None and self._is_stale[index]:
            self._render_card(index)  # The caller may focus it.
        face = None if index is None else self.cards[index].firstChild
        previous_face = self.element.querySelector(f".card-face[{attribute}]")
        if previous_face != face:
            if previous_face:
                previous_face.removeAttribute(attribute)
            if face:
                face.setAttribute(attribute, "true")
        return face

    def _find_card_index(self, element: Js) -> int:
        """Return the index of the card that contains `element`, or -1."""
        card = element and element.closest(".card-list > li")
        return int(js.Array.prototype.indexOf.call(self.element.children, card))

    def _on_click(self, event: Js) -> object:
        if event.target.closest(".card-face"):
            return self._on_select(self._find_card_index(event.target))
        return None

    def _on_pointer_down(self, event: Js) -> None:
        if event.button or self._drag or not event.target.matches(".card-grip"):
            return
        event.preventDefault()
        event.target.setPointerCapture(event.pointerId)
        index = self._find_card_index(event.target)
        pointer = Point(event.clientX, event.clientY)
        grab_offset = pointer.y - self.cards[index].getBoundingClientRect().top
        scroll = EdgeScroller(self.element, pointer)
        self._drag = _CardDrag(index, index, grab_offset, pointer, scroll)
        set_attributes(self.cards[index], data_held=True)
        self._update_drag()

    def _on_pointer_move(self, event: Js) -> None:
        if self._drag:
            self._drag.pointer = Point(event.clientX, event.clientY)

    def _update_drag(self) -> None:
        """Move the dragged card to the pointer and mark the drop target. Runs on every frame."""
        drag = self._drag
        if not drag:
            return
        self._frame_timer.schedule_next_frame()
        drag.scroll.scroll_toward(drag.pointer)
        card = self.cards[drag.from_index]
        card.style.translate = ""
        bounds = card.getBoundingClientRect()
        hovered = js.document.elementFromPoint(bounds.left + bounds.width / 2, drag.pointer.y)
        to_index = self._find_card_index(hovered)
        card.style.translate = f"0 {drag.pointer.y - drag.grab_offset - bounds.top}px"
        if bounds.top <= drag.pointer.y <= bounds.bottom:
            to_index = drag.from_index
        if to_index in (-1, drag.to_index):
            return
        side = None
        if to_index != drag.from_index:
            side = "after" if to_index > drag.from_index else "before"
        set_attributes(self.cards[drag.to_index], data_drop=None)
        set_attributes(self.cards[to_index], data_drop=side)
        drag.to_index = to_index

    def _end_drag(self, commit: bool) -> None:
        self._update_drag()
        drag = self._drag
        self._drag = None
        if drag:
            set_attributes(self.cards[drag.from_index], data_held=None, style=None)
            set_attributes(self.cards[drag.to_index], data_drop=None)
            if commit and drag.to_index != drag.from_index:
                self._on_move(drag.from_index, drag.to_index)
