"""The list of a set's questions, each with a preview of its pieces."""

from collections.abc import Callable

from puzzle.core.markup import to_plain_text
from puzzle.core.tex import Formula, split_formulas
from puzzle.editor.question_draft import QuestionDraft
from puzzle.editor.session import Session
from puzzle.messages import Translator
from puzzle.web.browser.dom import (
    Js,
    create_button,
    create_element,
    set_enabled,
    set_text,
    to_js_object,
)
from puzzle.web.browser.formulas import render_formula
from puzzle.web.browser.scope import Scope
from puzzle.web.editor.card_list import CardList
from puzzle.web.editor.labels import get_kind_label

_MAX_PREVIEW_PIECES = 20
_MAX_LINE_LENGTH = 200  # More than a card shows.


class QuestionList:
    """`EditorPage` handles the actions of this list's buttons."""

    def __init__(
        self,
        scope: Scope,
        translate: Translator,
        session: Session,
        on_select: Callable[[int], None],
        on_move: Callable[[int, int], None],
        loader: Js,
    ) -> None:
        self._translate = translate
        self._loader = loader
        self._session = session
        self._card_list = CardList(
            scope, self._render_face, on_select, on_move, self._render_join_button
        )
        self._rendered_selection = (-1, 0)  # question index, question count
        self._heading = create_element("h2")
        self._scroller = create_element("div.scroller", self._card_list.element)
        self._earlier_button = create_button(
            translate("question.earlier"), "earlier-question", "quiet"
        )
        self._later_button = create_button(translate("question.later"), "later-question", "quiet")
        self._duplicate_button = create_button(
            translate("question.duplicate"), "duplicate-question", "quiet"
        )
        self._delete_button = create_button(
            translate("question.delete"), "delete-question", "quiet"
        )
        tools = create_element(
            "div.buttons",
            self._earlier_button,
            self._later_button,
            self._duplicate_button,
            self._delete_button,
            role="group",
            aria_label=translate("question.tools"),
        )
        add_button = create_button(translate("question.add"), "add-question", "", "make")
        self._join_button = create_button(
            translate("question.as_list"), "as-list", "quiet", hidden=True
        )
        self.element = create_element(
            "div.questions", self._heading, self._scroller, tools, add_button, self._join_button
        )

    def render(self) -> None:
        draft, index = self._session.state
        questions = draft.questions if draft.is_set else ()
        question_count = len(questions)
        self.element.hidden = not questions
        self._card_list.render(questions)
        face = self._card_list.set_exclusive_state(index if questions else None, "aria-current")
        if not face or (index, question_count) == self._rendered_selection:
            return
        self._rendered_selection = index, question_count
        set_text(self._heading, self._translate("question.count", count=question_count))
        set_enabled(self._earlier_button, index > 0)
        set_enabled(self._later_button, index < question_count - 1)
        set_enabled(self._duplicate_button, True)
        set_enabled(self._delete_button, question_count > 1)
        self._scroll_into_view(face)

    def _render_join_button(self) -> None:
        self._join_button.hidden = not self._session.can_join_sentences

    def _scroll_into_view(self, face: Js) -> None:
        """Scroll the list, but not the page, until `face` is visible."""
        bounds = face.getBoundingClientRect()
        viewport = self._scroller.getBoundingClientRect()
        offset = min(0, bounds.top - viewport.top) or max(0, bounds.bottom - viewport.bottom)
        self._scroller.scrollBy(to_js_object(top=offset))

    def _render_face(self, face: Js, question: QuestionDraft) -> None:
        translate = self._translate
        if question.is_unordered:
            preview = create_element("span.error", translate("question.unordered"))
        elif puzzle := question.puzzle:
            pieces = next(iter(puzzle.summarize_body().values()))
            assert isinstance(pieces, list)
            text = " / ".join(pieces[:_MAX_PREVIEW_PIECES])
            preview = create_element("span.small", *self._render_line(text, question.has_math))
        else:
            preview = create_element("span.error", translate("question.unfinished"))
        title = question.title.strip() or get_kind_label(translate, question.kind)
        heading = create_element("span", *self._render_line(title, question.has_math), dir="auto")
        face.replaceChildren(create_element("span.card-words", heading, preview, dir="auto"))

    def _render_line(self, text: str, has_math: bool) -> list[Js]:
        """Return nodes for the start of `text`, with its formulas but no furigana or pictures."""
        nodes = []
        remaining_length = _MAX_LINE_LENGTH
        for span in split_formulas(text) if has_math else [text]:
            if isinstance(span, Formula):
                nodes.append(render_formula(span, self._loader))
                remaining_length -= len(span.source)
            else:
                plain_text = to_plain_text(span)[:remaining_length]
                nodes.append(plain_text)
                remaining_length -= len(plain_text)
            if remaining_length <= 0:
                break
        return nodes
