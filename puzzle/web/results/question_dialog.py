"""The dialog in which a teacher corrects a key, accepts an answer or leaves a question out."""

from collections.abc import Callable, Collection
from functools import partial

from puzzle.grading import mistakes, regrading
from puzzle.grading.grader import GradeReport
from puzzle.kinds.cards.answers import PlacedAnswer, get_cards, get_written_answer
from puzzle.kinds.cards.key_correction import find_losses
from puzzle.kinds.cards.spec import Cards
from puzzle.storage.results_library import ResultsUpdate
from puzzle.web.browser.context import Context
from puzzle.web.browser.dom import Js, create_button, create_element, scroll_into_view
from puzzle.web.browser.scope import Scope
from puzzle.web.results.answer_views import render_answer
from puzzle.web.results.key_editor import KeyEditor
from puzzle.web.results.labels import format_label, format_question_name, render_question_name
from puzzle.web.sharing import modal

# Stores an update, and shows the message beside Undo. Raises PuzzleError if the update does.
type DecisionHandler = Callable[[ResultsUpdate, str], None]

_MAX_WRONG_ANSWER_COUNT = 5


class QuestionDialog:
    def __init__(
        self,
        scope: Scope,
        context: Context,
        report: GradeReport,
        index: int,
        on_decision: DecisionHandler,
    ) -> None:
        self._context = context
        self._translate = context.translate
        self._report = report
        self._index = index
        self._key = report.assignment.keys[index]
        self._on_decision = on_decision
        self._name = format_question_name(context, report.document, index)
        self._error = create_element("p.error", role="alert")
        self._scope = scope.create_child(self._show_error)
        self._body = create_element("div.question-review")

    def open_dialog(self, parent: Js) -> None:
        if question := get_cards(self._key.question):
            self._body.append(*self._render_key(question), *self._render_answers(question))
        if len(self._report.assignment.keys) > 1:
            is_excluded = self._key.is_excluded
            update = partial(regrading.set_excluded, index=self._index, is_excluded=not is_excluded)
            action = "include" if is_excluded else "exclude"
            self._body.append(
                create_element("div.buttons.last", self._create_button(action, update))
            )
        self._dialog = modal.open_dialog(
            self._scope, self._context, parent, self._name, self._body, self._error
        )
        name = render_question_name(self._context, self._report.document, self._index)
        self._dialog.querySelector("h2").replaceChildren(name)

    def _show_error(self, error: Exception) -> None:
        self._error.textContent = self._context.format_error(error)
        scroll_into_view(self._error)

    def _create_button(self, action: str, update: ResultsUpdate, classes: str = "") -> Js:
        """Return a button that stores `update`. `action` names its label and its message."""

        def store_decision() -> None:
            self._on_decision(update, self._translate(f"regrade.{action}_done", name=self._name))
            self._dialog.close()

        button = create_button(self._translate(f"regrade.{action}"), action, classes)
        self._scope.bind_actions(button, {action: store_decision})
        return button

    def _render_key(self, question: Cards) -> list[Js]:
        translate = self._translate
        edit_button = create_button(translate("regrade.edit_key"), "edit-key", "", "edit")
        self._scope.bind_actions(edit_button, {"edit-key": lambda: self._show_editor(question)})
        restore = partial(regrading.restore_key, index=self._index)
        restore_button = self._create_button("restore", restore) if self._key.is_corrected else None
        return [
            create_element("h3", translate("regrade.key")),
            render_answer(self._context, question, get_written_answer(question)),
            create_element("div.buttons", edit_button, restore_button),
        ]

    def _show_editor(self, question: Cards) -> None:
        warnings = create_element("div", role="status")

        def show_warnings() -> None:
            warnings.replaceChildren(*self._render_warnings(editor.answer))

        editor = KeyEditor(self._scope, self._context, question, show_warnings)
        save_button = self._create_button(
            "save_key",
            lambda stored: regrading.correct_key(stored, self._index, editor.answer),
            "primary",
        )
        heading = create_element("h3", self._translate("regrade.edit_key"), tabindex=-1)
        parts = [heading, editor.element, warnings]
        self._body.replaceChildren(*parts, create_element("div.buttons", save_button))
        heading.focus()

    def _render_warnings(self, answer: PlacedAnswer) -> list[Js]:
        """Say what the key as it was sent loses, if `answer` replaces its written order."""
        sent, sent_answer = regrading.to_sent_answer(self._report.assignment, self._index, answer)
        losses = find_losses(sent, sent_answer)
        messages = []
        for key, pair in (
            ("regrade.loses_dependency", losses.reversed_pair),
            ("regrade.loses_either_order", losses.constrained_pair),
        ):
            if pair:
                texts = (sent.cards[piece].text for piece in pair)
                earlier, later = (format_label(self._context, text, sent.math) for text in texts)
                messages.append(self._translate(key, earlier=earlier, later=later))
        if count := losses.alternative_count:
            messages.append(self._translate("regrade.loses_alternatives", count=count))
        return [create_element("p.small.key-warning", message) for message in messages]

    def _render_answers(self, question: Cards) -> list[Js]:
        translate = self._translate
        accepted = self._key.accepted_answers

        def render_row(answer: PlacedAnswer, *controls: Js) -> Js:
            pieces = render_answer(self._context, question, answer)
            return create_element("li", pieces, create_element("div.buttons", *controls))

        parts = []
        if accepted:
            rows = [
                render_row(answer, self._create_accept_button("reject", {*accepted} - {answer}))
                for answer in accepted
            ]
            parts += [create_element("h3", translate("regrade.accepted"))]
            parts += [create_element("ul.lines.accepted-answers", *rows)]
        wrong_list = create_element("ol.lines.wrong-answers")
        wrong_answers = mistakes.find_wrong_answers(
            self._report, self._index, _MAX_WRONG_ANSWER_COUNT
        )
        for answer, pupil_count in wrong_answers:
            make_key = partial(regrading.correct_key, index=self._index, answer=answer)
            row = render_row(
                answer,
                create_element("span.small", translate("regrade.pupil_count", count=pupil_count)),
                self._create_accept_button("accept", [*accepted, answer]),
                None if answer.undealt else self._create_button("make_key", make_key),
            )
            if not answer.undealt:
                row.append(*self._render_warnings(answer))
            wrong_list.append(row)
        parts.append(create_element("h3", translate("regrade.wrong_answers")))
        if not wrong_answers:
            return [*parts, create_element("p", translate("regrade.no_wrong_answers"))]
        return [*parts, wrong_list]

    def _create_accept_button(self, action: str, accepted: Collection[PlacedAnswer]) -> Js:
        update = partial(regrading.set_accepted_answers, index=self._index, accepted=[*accepted])
        return self._create_button(action, update)
