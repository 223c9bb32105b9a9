"""A list of a question's pieces with buttons that rearrange them into a corrected key."""

from collections.abc import Callable
from functools import partial

from puzzle import limits
from puzzle.kinds.cards.answers import PlacedAnswer, get_written_answer
from puzzle.kinds.cards.spec import Cards
from puzzle.web.browser.context import Context
from puzzle.web.browser.dom import Js, create_button, create_element, set_enabled
from puzzle.web.browser.scope import Scope
from puzzle.web.results.answer_views import render_piece
from puzzle.web.results.labels import format_label

_SYMBOLS = {"earlier": "↑", "later": "↓", "shallower": "←", "deeper": "→"}


class KeyEditor:
    def __init__(
        self, scope: Scope, context: Context, question: Cards, on_change: Callable[[], object]
    ) -> None:
        self._on_change = on_change
        self._context = context
        self._question = question
        written = get_written_answer(question)
        self._order = list(written.pieces)
        self._levels = dict(zip(written.pieces, written.levels, strict=False))
        self._used_list = create_element("ol.key-pieces")
        self._unused_list = create_element("ul.key-pieces.unused")
        self._live_region = create_element("p.visually-hidden", role="status")
        self.element = create_element("div", self._used_list, self._unused_list, self._live_region)
        self._rows = [self._create_row(piece) for piece in range(len(question.cards))]
        self._used_list.append(*self._rows[: len(self._order)])
        self._unused_list.append(*self._rows[len(self._order) :])
        for piece in range(len(self._rows)):
            self._render_row(piece)
        actions = (*_SYMBOLS, "toggle-piece")
        scope.bind_actions(
            self.element, {name: partial(self._apply_edit, name) for name in actions}
        )

    @property
    def answer(self) -> PlacedAnswer:
        levels = (self._levels.get(piece, 0) for piece in self._order)
        return PlacedAnswer(
            tuple(self._order), tuple(levels) if self._question.is_indentable else ()
        )

    def _get_piece_name(self, piece: int) -> str:
        text = self._question.cards[piece].text
        return format_label(self._context, text, self._question.math)

    def _create_row(self, piece: int) -> Js:
        name = self._get_piece_name(piece)
        actions = list(_SYMBOLS)[: 4 if self._question.is_indentable else 2]
        buttons = (
            create_button(
                _SYMBOLS[action],
                action,
                "quiet.arrow",
                data_value=str(piece),
                aria_label=self._context.translate(f"regrade.{action}", piece=name),
            )
            for action in actions
        )
        toggle = create_button("", "toggle-piece", "quiet", data_value=str(piece))
        return create_element("li", create_element("span"), *buttons, toggle)

    def _render_row(self, piece: int) -> None:
        row = self._rows[piece]
        is_used = piece in self._order
        level = self._levels.get(piece, 0) if is_used else 0
        row.firstChild.replaceWith(
            render_piece(self._context, "span", self._question, piece, level)
        )
        for button in row.querySelectorAll(".arrow"):
            set_enabled(button, is_used)
        label = self._context.translate("regrade.drop_piece" if is_used else "regrade.use_piece")
        row.lastChild.textContent = label
        row.lastChild.setAttribute("aria-label", f"{label}: {self._get_piece_name(piece)}")

    def _apply_edit(self, action: str, value: str) -> None:
        piece = int(value)
        order = self._order
        if action == "toggle-piece":
            (order.remove if piece in order else order.append)(piece)
        elif action in ("earlier", "later"):
            index = order.index(piece)
            order.insert(max(0, index + (1 if action == "later" else -1)), order.pop(index))
        else:
            level = self._levels.get(piece, 0) + (1 if action == "deeper" else -1)
            self._levels[piece] = min(max(level, 0), limits.MAX_INDENT)
        row = self._rows[piece]
        row.remove()
        if piece in order:
            self._used_list.insertBefore(row, self._used_list.children.item(order.index(piece)))
        else:
            self._unused_list.append(row)
        self._render_row(piece)
        row.querySelector(f"[data-action={action}]").focus()
        self._announce_piece(piece)
        self._on_change()

    def _announce_piece(self, piece: int) -> None:
        translate = self._context.translate
        name = self._get_piece_name(piece)
        if piece not in self._order:
            self._live_region.textContent = translate("regrade.piece_unused", piece=name)
            return
        text = translate("regrade.piece_at", piece=name, number=self._order.index(piece) + 1)
        if self._question.is_indentable:
            text += " " + translate("worksheet.indent_level", level=self._levels.get(piece, 0))
        self._live_region.textContent = text
