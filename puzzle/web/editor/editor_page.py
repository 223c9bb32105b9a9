"""The editor page: a question's fields, text box and panel, and the list of a set's questions."""

from collections.abc import Callable
from functools import partial

import js

from puzzle.core.document import Document
from puzzle.editor.session import Session
from puzzle.errors import PuzzleError
from puzzle.kinds.table import KINDS
from puzzle.storage.draft_library import OpenDraft
from puzzle.web.browser.context import Context
from puzzle.web.browser.controls import create_text_input, sync_value
from puzzle.web.browser.dom import (
    Js,
    create_button,
    create_element,
    create_field,
    focus_element,
    set_enabled,
    set_text,
)
from puzzle.web.browser.drops import create_file_chooser, listen_for_files
from puzzle.web.browser.scope import Scope
from puzzle.web.editor.draft_saver import DraftSaver
from puzzle.web.editor.file_importer import FileImporter
from puzzle.web.editor.form import ChangeType, QuestionForm
from puzzle.web.editor.output_actions import bind_output_actions
from puzzle.web.editor.question_list import QuestionList
from puzzle.web.editor.sent_notice import SentNotice

# Rendering is debounced for a text longer than this. A shorter one renders after every keystroke.
_LONG_TEXT_LENGTH = 2000
_RENDER_DELAY_MS = 150
_ANNOUNCE_DELAY_MS = 50


class EditorPage:
    def __init__(
        self, scope: Scope, context: Context, open_draft: OpenDraft, session: Session
    ) -> None:
        scope = scope.create_child(self._show_error)
        self._scope = scope
        self._context = context
        self._translate = context.translate
        self._session = session
        self._needs_render = False
        self._announcement = ""
        self._announce_timer = scope.create_timer(
            lambda: set_text(self._live_region, self._announcement)
        )
        self._render_timer = scope.create_timer(self._render_question)
        self._importer = FileImporter(scope, context, session, self._on_change)
        self._scroll_timer = scope.create_timer(self._importer.report.scroll_to_news)
        self._form = QuestionForm(
            scope,
            context,
            session,
            self._on_change,
            self._importer.handle_paste,
            self._announce_text,
            self._import_files,
        )
        self._question_list = QuestionList(
            scope,
            self._translate,
            session,
            self._select_question,
            self._move_question,
            context.loader,
        )
        self._workspace = self._build_workspace()
        self.element = create_element("div.editor", self._workspace)
        self._warning.after(SentNotice(scope, context, session, self._build_document).element)
        self._saver = DraftSaver(
            scope,
            session,
            open_draft,
            self._form.get_authored_draft,
            self._question_list.render,
            lambda: set_text(self._warning, self._translate("store.forked")),
        )
        self._bind_events()
        bind_output_actions(
            scope, context, self.element, session, self._build_document, self._on_change
        )
        session.import_typed_text()
        self._render_page()
        if open_draft.saved and open_draft.saved.is_unverified:
            set_text(self._warning, self._translate("store.unverified"))

    def set_unsaved(self, is_unsaved: bool) -> None:
        """Show a notice in the toolbar, which stays in view when the page's banner does not."""
        set_text(self._unsaved_notice, self._translate("library.unsaved") if is_unsaved else "")

    def show_suggestion(self, link: Js) -> None:
        self._heading.after(link)

    def _build_workspace(self) -> Js:
        translate = self._translate
        self._heading = create_element("h1", translate("editor.heading"), tabindex=-1)
        self._warning = create_element("p.warning", role="alert")
        self._unsaved_notice = create_element("p.unsaved")
        self._error = create_element("p.error", role="alert")
        self._status = create_element("div.status", role="status")
        self._live_region = create_element("p.visually-hidden", aria_live="polite")
        self._undo_button = create_button(translate("undo"), "undo", "quiet.brief", "undo")
        self._redo_button = create_button(translate("redo"), "redo", "quiet.brief", "redo")
        buttons = create_element(
            "div.buttons",
            self._undo_button,
            self._redo_button,
            create_button(translate("editor.play"), "play", "brief", "play"),
            create_button(translate("editor.share"), "share", "brief", "share"),
            create_button(translate("copy.link"), "copy", "primary", "link"),
        )
        self._set_title_input = create_text_input("set-title")
        self._set_title_field = create_field(translate("editor.set_title"), self._set_title_input)
        self._file_input = create_file_chooser(self._scope, "", self._import_files, multiple=True)
        self._add_button = create_button(translate("question.add"), "add-question", "", "make")
        self._classroom_buttons = [
            create_button(translate("print"), "print", "quiet", "print"),
            create_button(translate("project"), "project", "quiet", "project"),
        ]
        open_button = create_button(translate("editor.open"), "open", "", "file")
        tools = create_element(
            "div.buttons", open_button, self._add_button, *self._classroom_buttons
        )
        return create_element(
            "div",
            create_element("div.intro", self._heading),
            create_element(
                "div.editor-bar",
                buttons,
                self._status,
                self._error,
                self._warning,
                self._unsaved_notice,
            ),
            create_element(
                "div.desk",
                create_element("div.set", self._set_title_field, self._question_list.element),
                self._form.element,
                create_element(
                    "div.side", self._importer.report.element, self._form.panel_slot, tabindex=-1
                ),
                create_element("div.more", tools, self._file_input, self._form.options.element),
            ),
            self._importer.progress_dialog.element,
            self._live_region,
        )

    def _bind_events(self) -> None:
        scope = self._scope
        session = self._session

        def shift_question(offset: int) -> None:
            index = session.state.question_index
            session.move_question(index, index + offset)

        self._edit_actions: dict[str, Callable[[], object]] = {
            "undo": session.undo,
            "redo": session.redo,
            "keep": session.reject_import,
            "dismiss": session.dismiss_import,
            "as-list": session.join_sentences,
            "add-question": session.append_blank_question,
            "duplicate-question": session.duplicate_question,
            "delete-question": session.delete_question,
            "earlier-question": partial(shift_question, -1),
            "later-question": partial(shift_question, 1),
        }
        scope.bind_actions(self._workspace, {"open": self._file_input.click})
        scope.bind_actions(
            self._workspace,
            {action: partial(self._run_edit_action, action) for action in self._edit_actions},
        )
        listen_for_files(scope, self._import_files)
        scope.add_listener(self._set_title_input, "input", self._on_set_title_input)
        # Not "blur": rendering then would shift the layout between pointerdown and click.
        scope.add_listener(self._workspace, "click", self._on_leave_text_box, capture=True)
        scope.add_listener(self._workspace, "keyup", self._on_leave_text_box)
        scope.add_listener(js.document, "keydown", self._on_key_down)
        scope.add_listener(self._workspace, "beforeinput", self._on_before_input)

    # Edits

    def _run_edit_action(self, action: str) -> None:
        self._edit_actions[action]()
        self._on_change()
        draft, index = self._session.state
        self._announce_text(
            self._translate(f"announce.{action}", number=index + 1, count=len(draft.questions))
        )
        if action == "add-question":
            self._form.text_box.element.focus()
        elif not js.document.activeElement.offsetParent:  # The button was hidden or removed.
            focus_element(self._workspace.querySelector(".side"))

    def _select_question(self, index: int) -> None:
        self._session.select_question(index)
        self._render_page()

    def _move_question(self, from_index: int, to_index: int) -> None:
        self._session.move_question(from_index, to_index)
        self._on_change()

    def _on_set_title_input(self, _: Js) -> None:
        # With an empty title, a one-question set would stop being a set and hide this field.
        title = self._set_title_input.value or " "
        self._session.edit_metadata(lambda draft, _: draft.with_title(title), "set title")
        self._on_change()

    def _on_leave_text_box(self, event: Js) -> None:
        if event.target.closest("#editor-box, [data-action=undo], [data-action=redo]"):
            return
        previous = self._session.state.draft, self._session.import_job
        if event.type == "click" or getattr(event, "key", "") == "Tab":
            self._session.import_typed_text()
        if previous != (self._session.state.draft, self._session.import_job):
            self._on_change()
        elif self._needs_render:
            self._render_page()

    def _on_key_down(self, event: Js) -> None:
        key = getattr(event, "key", "").lower()  # Autofill sends key events with no `key`.
        is_shortcut = key in ("z", "y") and (event.ctrlKey or event.metaKey) and not event.altKey
        if is_shortcut and not event.target.closest("dialog"):
            event.preventDefault()
            self._run_edit_action("redo" if key == "y" or event.shiftKey else "undo")

    def _on_before_input(self, event: Js) -> None:
        """Redirect the browser's `historyUndo` and `historyRedo` to the editor's history."""
        if event.inputType.startswith("history"):
            event.preventDefault()
            self._run_edit_action(event.inputType.removeprefix("history").lower())

    def _import_files(self, files: list[Js]) -> None:
        panel = self._form.panel
        if panel and files[0].type.startswith("image/"):
            self._importer.progress_dialog.start(panel.add_pictures(files))
        elif len(files) > 1:
            raise PuzzleError("one_file")
        else:
            self._importer.progress_dialog.start(self._importer.import_file(files[0]))

    # Rendering

    def _on_change(self, change_type: ChangeType = "edit") -> None:
        """Render and save after the session has changed."""
        self._saver.record_change()
        if change_type != "amend":
            self._status.replaceChildren()
            set_text(self._error, "")
        if change_type == "edit":
            self._render_page()
        else:
            self._needs_render = True
            is_long = len(self._session.state.question.text) > _LONG_TEXT_LENGTH
            self._render_timer.schedule_after(_RENDER_DELAY_MS if is_long else 0)
        self._saver.schedule_save()

    def _render_page(self) -> None:
        self._render_question()
        self._question_list.render()

    def _render_question(self) -> None:
        """Render all but the question list, so that a keystroke's cost is independent of it."""
        self._render_timer.cancel()
        self._needs_render = False
        history = self._session.history
        state = self._session.state
        self.element.toggleAttribute("data-set", state.draft.is_set)
        self._set_title_field.hidden = not state.draft.is_set
        self._add_button.hidden = state.draft.is_set
        sync_value(self._set_title_input, state.draft.title)
        for control in self._classroom_buttons:
            control.hidden = not KINDS[state.question.kind].HANDOUT_MODULE
        self._form.render()
        set_enabled(self._undo_button, history.undo_stack)
        set_enabled(self._redo_button, history.redo_stack)
        if announcement := self._importer.report.render(self._session.import_job):
            self._announce_text(announcement)
            self._scroll_timer.schedule_next_frame()  # Scrolling now would force a layout.

    def _announce_text(self, text: str) -> None:
        """Send `text` to screen readers.

        The delay lets a repeated message be announced again, and lets a modal dialog close first.
        """
        self._live_region.textContent = ""
        self._announcement = text
        self._announce_timer.schedule_after(_ANNOUNCE_DELAY_MS)

    def _show_error(self, error: Exception) -> None:
        self._status.replaceChildren()
        self._error.textContent = self._context.format_error(error)

    def _build_document(self) -> Document | None:
        """Return the validated document, or show what blocks it and return None.

        Raises PuzzleError for an error that belongs to the document, not to one question.
        """
        try:
            document = self._session.build_document()
        except PuzzleError as error:
            self._on_change()
            if not self._session.state.question.error:
                self._form.options.element.open = True
                raise
            self._form.render_error(is_submitting=True)
            self._form.text_box.element.focus()
            if error.question_number:
                set_text(
                    self._error, self._translate("editor.unfinished", number=error.question_number)
                )
            return None
        self._on_change()
        self._saver.save_and_update_url()
        if document is None:
            set_text(self._error, self._translate("editor.answer_first"))
            self._importer.report.element.focus()
        return document
