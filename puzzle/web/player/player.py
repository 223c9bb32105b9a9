"""The player of a whole document. It selects the screen: a name form, a question or a summary."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial

import js

from puzzle.core.document import Document
from puzzle.core.question_set import QuestionSet
from puzzle.core.rules import to_percent
from puzzle.core.status import Status
from puzzle.errors import PuzzleError
from puzzle.web.browser.context import Context
from puzzle.web.browser.dom import (
    Js,
    create_button,
    focus_element,
    scroll_into_view,
    set_attributes,
)
from puzzle.web.browser.scope import Scope
from puzzle.web.homework import answer_review, hand_in
from puzzle.web.homework.sign_in import SignIn
from puzzle.web.homework.visit import PupilSession
from puzzle.web.player import events, set_progress, summary_screens
from puzzle.web.player.finish_confirmation import build_finish_confirmation
from puzzle.web.player.links import DocumentLinks
from puzzle.web.player.options import PlayerOptions, QuestionHost
from puzzle.web.player.question import QuestionPlayer
from puzzle.web.player.saves import Autosave
from puzzle.web.player.screen import ScreenHost
from puzzle.web.player.storage_notice import StorageNotice


class Player:
    questions: QuestionSet

    def __init__(
        self,
        parent_scope: Scope,
        context: Context,
        document: Document,
        save_id: str,
        player_options: PlayerOptions,
    ) -> None:
        self._screen = ScreenHost(parent_scope, context)
        self._scope = scope = self._screen.player_scope
        self.root = self._screen.root
        self._context = context
        self._translate = context.translate
        self._options = player_options
        self._document = document = document.without_key()
        self._save_id = save_id
        self._save_scope = scope.create_child()
        self._question_player: QuestionPlayer | None = None
        self._has_moved = False
        # An LMS identifies the pupil, receives the results, and reports on its own storage.
        is_in_lms = player_options.pupil is not None
        self._sign_in = None
        if document.homework and not is_in_lms:
            self._sign_in = SignIn(scope, context, document, save_id, self._on_pupil_change)
        self._storage_notice = StorageNotice(
            scope, context, self.root, document.homework, self._has_work_to_lose
        )
        if not is_in_lms:
            self.root.prepend(self._storage_notice.element)
        self._open_saves()
        self._add_listeners()
        self._render_screen()

    def _add_listeners(self) -> None:
        scope = self._scope
        key_target = js.document if self._options.owns_page else self.root
        scope.add_listener(key_target, "keydown", self._on_key_down)
        scope.add_listener(js.document, "visibilitychange", self._on_visibility_change)
        # The lambdas are needed because a change of pupil replaces `questions`.
        commands: dict[str, Callable[..., None]] = {
            "confirm-finish": lambda: self.questions.advance_position(1),
            "cancel-finish": lambda: None,
            "back": lambda: self.questions.advance_position(-1),
            "open": lambda index: self.questions.open_question(int(index)),
            "retry": lambda: self.questions.retry_missed(),
            "again": lambda: self.questions.restart_set(),
            "undo-again": lambda: self.questions.undo_restart(),
        }
        handlers = {
            name: partial(self._run_navigation, command) for name, command in commands.items()
        }
        scope.bind_actions(self.root, {**handlers, "next": self._on_next})
        if sign_in := self._sign_in:
            scope.bind_actions(self._screen.set_bar, {"change-pupil": sign_in.sign_out})
            if self._options.owns_page:
                # Opening the link in the tab that already shows it fires only this event.
                scope.add_listener(js.window, "popstate", lambda _: sign_in.sign_out())

    def _on_key_down(self, event: Js) -> None:
        if self._question_player:
            self._question_player.on_key_down(event)

    def dispatch_event(self, name: str, **detail: object) -> None:
        events.dispatch_event(self.root, name, **detail)

    # Saves

    @property
    def _session(self) -> PupilSession | None:
        return self._sign_in.session if self._sign_in else None

    @property
    def _score(self) -> float | None:
        return None if self._document.is_keyless else self.questions.mean_score

    def _open_saves(self) -> None:
        """Load the current pupil's saves. They are separate for each pupil on the device."""
        self._save_scope.close()
        self._save_scope = scope = self._scope.create_child()
        save_id = self._session.save_id if self._session else self._save_id
        store = self._context.store
        self._autosave = Autosave(scope, store, self._document, save_id, self._on_sync)
        self.questions = questions = self._autosave.saved_set.questions
        questions.requires_submission = self._sign_in is not None
        with suppress(PuzzleError):
            questions.restore_results(self._options.previous_results, self._options.position)
        if self._options.restart_if_finished and questions.is_finished:
            questions.restart_set()
        self._links = DocumentLinks(
            scope, self._context, self.root, questions, self._options.actions
        )

    def _on_pupil_change(self) -> None:
        self._open_saves()
        self._render_screen()
        self._screen.focus_heading()
        scroll_into_view(self._storage_notice.element)

    def _on_sync(self, has_remote_change: bool) -> None:
        self._storage_notice.refresh_status(self._autosave.saved_set.is_read_only)
        if has_remote_change:
            self._links.refresh_visibility()
            self._render_screen()

    def _on_visibility_change(self, _: Js) -> None:
        self.questions.set_visible(bool(self._question_player) and not js.document.hidden)
        self._autosave.write_now()

    def _has_work_to_lose(self) -> bool:
        """Return True for homework, and for a game in progress that is not in an embed or LMS."""
        if self._sign_in:
            return self._has_moved or bool(self.questions.snapshot.result_code)
        is_own_page = self._options.owns_page and js.top == js.window and not self._options.pupil
        return is_own_page and self._has_moved and not self.questions.is_finished

    # Screens

    def _clear_screen(self) -> None:
        self._screen.close_screen()
        self._question_player = None

    def _render_screen(self) -> None:
        self._clear_screen()
        self._render_set_bar()
        screen = self._screen
        questions = self.questions
        index = questions.current_index
        session = self._session
        if self._sign_in and not session:
            form = self._sign_in.build_first_form(screen.scope, self._options.heading_tag)
            screen.body.replaceChildren(form)
        elif index is not None:
            self._show_question(index)
        elif self._sign_in and session and questions.snapshot.result_code:
            summary_screens.show_submitted_summary(
                screen, self._context, questions, self._options, self._sign_in, session.pupil
            )
        else:
            command = self._confirm_hand_in if self._document.is_keyless else self._hand_in
            on_hand_in = partial(command, session) if session else None
            summary_screens.show_summary(
                screen, self._context, questions, self._options, self._links.element, on_hand_in
            )
        self._autosave.schedule_write()

    def _render_set_bar(self) -> None:
        pupil_name = self._session.pupil.name if self._session else ""
        is_submitted = bool(self.questions.snapshot.result_code)
        is_locked = self._sign_in is not None and (not pupil_name or is_submitted)
        elements = []
        if self._document.has_summary and not is_locked:
            elements = set_progress.build_bar_elements(self._translate, self.questions, pupil_name)
        self._screen.set_bar_elements(elements)

    def _show_question(self, index: int) -> None:
        questions = self.questions
        questions.set_visible(not js.document.hidden)
        next_button = None
        if self._document.has_summary:
            last_key = "test.review_button" if self._document.is_keyless else "finish"
            label = self._translate(last_key if questions.is_summary_next else "next")
            next_button = create_button(label, "next", "tool", "next")
        host = QuestionHost(
            context=self._context,
            player_options=self._options,
            document_links=self._links.element,
            next_button=next_button,
            announce=self._screen.announce_text,
            on_change=self._on_status_change,
        )
        controller = questions.get_controller(index)
        self._question_player = QuestionPlayer(self._screen.scope, host, controller)
        self._screen.body.replaceChildren(self._question_player.frame.element)
        set_attributes(self.root, data_kind=controller.puzzle.KIND, data_state=controller.outcome)

    def _show_confirmation(self, screen: Js, warning: str) -> None:
        self.questions.set_visible(False)
        self._clear_screen()
        self._screen.set_bar.hidden = True
        self._screen.body.replaceChildren(screen)
        self._screen.focus_heading()
        self._screen.announce_text(warning)

    # Commands

    def _confirm_hand_in(self, session: PupilSession) -> None:
        translate = self._translate
        warning = answer_review.format_unanswered_warning(translate, self.questions)
        screen = answer_review.build_confirmation(translate, self._options.heading_tag, warning)
        self._show_confirmation(screen, warning)
        scroll_into_view(screen)
        handlers = {"confirm-hand-in": partial(self._hand_in, session)}
        self._screen.scope.bind_actions(screen, handlers)

    def _hand_in(self, session: PupilSession) -> None:
        unsolved_indices = events.get_unsolved_indices(self._autosave.saved_set)
        self.questions.submit_results(
            partial(hand_in.create_result_code, self.questions, session.pupil)
        )
        self._autosave.write_now()
        self._render_screen()
        self._dispatch_solved_events(unsolved_indices)
        focus_element(self._screen.body.querySelector(".hand-in > p"))
        if form_link := self._screen.body.querySelector(".hand-in a"):
            form_link.click()

    def _on_next(self) -> None:
        questions = self.questions
        warning = ""
        if questions.is_summary_next and self._options.on_finish_confirmed:
            warning = set_progress.format_unscored_warning(self._translate, questions)
        if warning:
            screen = build_finish_confirmation(self._translate, self._options.heading_tag, warning)
            self._show_confirmation(screen, warning)
        else:
            self._run_navigation(questions.advance_position, 1)

    def _run_navigation(self, command: Callable[..., None], *arguments: object) -> None:
        """Call `command(*arguments)`, which changes the position in the set, and render it."""
        questions = self.questions
        was_finished = questions.snapshot.is_finished
        unsolved_indices = events.get_unsolved_indices(self._autosave.saved_set)
        questions.set_visible(False)
        command(*arguments)
        self._render_screen()
        self._screen.focus_heading()
        scroll_into_view(self._screen.set_bar)
        is_on_summary = questions.current_index is None
        if is_on_summary:
            # Opening the summary grades the unchecked questions, which may solve them.
            self._dispatch_solved_events(unsolved_indices)
            score = self._score
            total = "" if score is None else self._translate("set.total", percent=to_percent(score))
            reminder = self._translate("hand_in.pending") if self._sign_in else ""
            self._screen.announce_text(f"{total} {reminder}".strip())
            self._on_finish(is_first_time=not was_finished)
        self._options.on_progress(questions)
        if is_on_summary and self._options.on_finish_confirmed:
            self._options.on_finish_confirmed(questions)

    def _on_status_change(self, previous_status: Status, status: Status) -> None:
        self._autosave.schedule_write()
        if status.state != previous_status.state:
            self._has_moved = True
        if status.outcome != previous_status.outcome:
            self.root.setAttribute("data-state", status.outcome)
        has_new_result = status.has_new_result_since(previous_status)
        index = self.questions.current_index
        if not has_new_result and status.record == previous_status.record:
            return
        self._autosave.saved_set.write()
        if has_new_result and index is not None:
            self._dispatch_solved_events([index])
        if has_new_result and status.is_locked and not self._document.has_summary:
            is_first_time = not self.questions.snapshot.is_finished
            self.questions.mark_finished()
            self._on_finish(is_first_time)
        self._options.on_progress(self.questions)

    def _dispatch_solved_events(self, indices: Iterable[int]) -> None:
        events.dispatch_solved_events(self.root, self._autosave.saved_set, indices)

    def _on_finish(self, is_first_time: bool) -> None:
        self._autosave.write_now()
        self._links.refresh_visibility()
        if is_first_time:
            self.dispatch_event("finished", score=self._score)
