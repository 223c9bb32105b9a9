"""Identifies the pupil of a homework: the name form, and the choice between namesakes."""

from collections.abc import Callable
from contextlib import suppress

import js

from puzzle.core.document import Document
from puzzle.core.question_set import Pupil
from puzzle.errors import PuzzleError
from puzzle.formats import result_code
from puzzle.storage import keys, save_format
from puzzle.storage.pupil_saves import PupilSaves
from puzzle.web.browser.context import Context
from puzzle.web.browser.dom import Js, create_button, create_element, focus_element
from puzzle.web.browser.rich import render_markup
from puzzle.web.browser.scope import Scope
from puzzle.web.homework import visit
from puzzle.web.homework.pupil_form import build_pupil_form
from puzzle.web.homework.visit import PupilSession


class SignIn:
    """Holds `session`, which is None until a pupil has given a name during this visit."""

    def __init__(
        self,
        scope: Scope,
        context: Context,
        document: Document,
        homework_id: str,
        on_change: Callable[[], None],
    ) -> None:
        self._context = context
        self._translate = context.translate
        self._document = document
        self._homework_id = homework_id
        self._on_change = on_change
        self.session = visit.get_session(homework_id)
        visit.set_session(homework_id, self.session)  # Overwrites an earlier visit's session.
        scope.add_listener(js.window, "pageshow", self._on_page_show)

    def sign_out(self) -> None:
        if self.session:
            self._set_session(None)

    def build_first_form(self, scope: Scope, heading_tag: str) -> Js:
        """Return the form of the first screen, under the homework's title."""
        document = self._document
        name = document.get_display_name(self._translate)
        title = render_markup(name, self._context.loader, has_math=document.has_math)
        heading = create_element(heading_tag, *title, dir="auto", tabindex=-1)
        return self._build_form(scope, heading, is_primary=True)

    def build_next_form(self, scope: Scope, heading_tag: str) -> Js:
        """Return the form for the next pupil, which is shown below a result code."""
        heading = create_element(heading_tag, self._translate("pupil.next"), tabindex=-1)
        return self._build_form(scope, heading, is_primary=False)

    def _build_form(self, scope: Scope, heading: Js, is_primary: bool) -> Js:
        def on_submit(pupil: Pupil) -> None:
            save_ids = self._list_saves().find_save_ids(pupil)
            if not save_ids:
                self._start_new_save(pupil)
                return
            # Even one save may be a namesake's, whose answers, score and code must stay hidden.
            choices = self._build_choices(scope, pupil, save_ids)
            form.replaceChildren(heading, choices)
            focus_element(choices.firstChild)

        form = build_pupil_form(
            scope, self._context, self._document, heading, is_primary, on_submit
        )
        return form

    def _build_choices(self, scope: Scope, pupil: Pupil, save_ids: list[str]) -> Js:
        buttons = (
            create_button(self._describe_save(save_id), "choose-save", data_value=save_id)
            for save_id in save_ids
        )
        prompt = self._translate("pupil.choose", name=pupil.name, count=len(save_ids))
        choices = create_element(
            "div.save-choices",
            create_element("p", prompt, tabindex=-1),
            *buttons,
            create_button(self._translate("pupil.namesake", name=pupil.name), "namesake"),
            create_button(self._translate("back"), "change-name", "quiet", "back"),
        )
        handlers: dict[str, Callable[..., None]] = {
            "choose-save": lambda save_id: self._set_session(PupilSession(pupil, save_id)),
            "namesake": lambda: self._start_new_save(pupil),
            "change-name": lambda: self._set_session(None),
        }
        scope.bind_actions(choices, handlers)
        return choices

    def _describe_save(self, save_id: str) -> str:
        snapshot = save_format.parse_set(self._context.store.get(keys.get_set_key(save_id)))
        with suppress(PuzzleError):
            date = result_code.read(snapshot.result_code).date
            return self._translate("pupil.choose_handed_in", date=date)
        question_number = min(snapshot.position + 1, len(self._document.questions))
        return self._translate("pupil.choose_unfinished", number=question_number)

    def _list_saves(self) -> PupilSaves:
        return PupilSaves(self._context.store, self._homework_id, self._document.is_set)

    def _start_new_save(self, pupil: Pupil) -> None:
        self._set_session(PupilSession(pupil, self._list_saves().create_save_id(pupil)))

    def _set_session(self, session: PupilSession | None) -> None:
        self.session = session
        visit.set_session(self._homework_id, session)
        self._on_change()

    def _on_page_show(self, event: Js) -> None:
        """Treat a return from the back/forward cache as a new visit."""
        if event.persisted:
            self.sign_out()
