"""The selected question's fields, its text box, and its kind's panel."""

from collections.abc import Callable
from dataclasses import replace
from typing import Literal

from puzzle.editor.dependencies import has_dependencies
from puzzle.editor.draft import Draft
from puzzle.editor.question_draft import QuestionDraft
from puzzle.editor.reward import Reward, with_reward_message
from puzzle.editor.session import Session
from puzzle.errors import PuzzleError
from puzzle.kinds.table import KINDS
from puzzle.web.browser import packs
from puzzle.web.browser.context import Context
from puzzle.web.browser.controls import create_text_input, sync_value
from puzzle.web.browser.dom import (
    Js,
    create_button,
    create_element,
    create_field,
    create_select,
    focus_element,
    set_attributes,
    set_text,
)
from puzzle.web.browser.scope import Job, Scope
from puzzle.web.editor.formula_check import find_formula_error
from puzzle.web.editor.labels import get_kind_label, translate_or_default
from puzzle.web.editor.notices import Notices
from puzzle.web.editor.options import OptionsForm
from puzzle.web.editor.panel import Panel, PanelHost
from puzzle.web.editor.reward_picture import RewardPictureControls
from puzzle.web.editor.text_box import Paste, TextBox
from puzzle.web.kinds.table import PARTS

# "keystroke" is input in the text box, "amend" is a value that a panel computed.
type ChangeType = Literal["edit", "keystroke", "amend"]

# Every question has one of these errors while it is being typed, so they are styled as hints.
_INCOMPLETE_ERROR_CODES = (
    "list_empty",
    "too_few_items",
    "sentence_missing",
    "sentence_uncut",
    "goal_empty",
    "no_pieces",
    "not_in_box",
)
# The default messages for these errors cite a setting's `@name`, which the form does not show.
_SETTING_ERROR_CODES = ("pick_range", "setting_number", "setting_minimum", "depends_score")


class QuestionForm:
    def __init__(
        self,
        scope: Scope,
        context: Context,
        session: Session,
        on_change: Callable[[ChangeType], None],
        on_paste: Callable[[Paste], bool],
        announce_text: Callable[[str], None],
        import_files: Callable[[list[Js]], None],
    ) -> None:
        self._scope = scope
        self._context = context
        self._translate = context.translate
        self._session = session
        self._on_change = on_change
        self._announce_text = announce_text
        self._panel_job = Job(scope)
        self._formula_job = Job(scope)
        self._formula_error: PuzzleError | None = None
        self._panel_scope = scope.create_child()
        self._import_files = import_files
        self._import_paste = on_paste
        self._panel_classes: dict[str, type[Panel]] = {}
        self._panel_key: tuple[str, int, int] | None = None  # kind, question index, question count
        self.panel: Panel | None = None
        self.text_box = TextBox(scope, self._translate, self._on_text_input, self._on_paste)
        self._reward_picture = RewardPictureControls(scope, context, self._set_reward)
        self.options = OptionsForm(
            scope, self._translate, self._set_option, self._reward_picture.element
        )
        self._notices = Notices(scope, self._translate, self._apply_notice_edit)
        self.panel_slot = create_element("div.panel")
        self.element = self._build_element()
        scope.add_listener(
            self._title_input, "input", lambda _: self._set_title(self._title_input.value)
        )
        scope.add_listener(self._prompt_input, "input", lambda _: self._set_prompt(for_all=False))
        scope.add_listener(
            self._kind_select, "change", lambda _: self._set_kind(self._kind_select.value)
        )
        scope.bind_actions(self.element, {"prompt-all": lambda: self._set_prompt(for_all=True)})

    def _build_element(self) -> Js:
        translate = self._translate
        self._title_input = create_text_input("title")
        self._prompt_input = create_text_input("prompt")
        self._prompt_all_button = create_button(
            translate("editor.prompt_all"), "prompt-all", "quiet"
        )
        kind_labels = {kind: get_kind_label(translate, kind) for kind in KINDS}
        self._kind_select = create_select(kind_labels, "", name="kind")
        self._kind_select.ariaLabel = translate("editor.kind")
        self._text_box_label = create_element("label", **{"for": "editor-box"})
        self._error = create_element("p", id="editor-error", role="alert")
        set_attributes(self.text_box.element, id="editor-box", aria_describedby="editor-error")
        return create_element(
            "div.form",
            create_element(
                "div.heads",
                create_field("", self._title_input),
                create_field(translate("option.prompt"), self._prompt_input),
                self._prompt_all_button,
            ),
            create_element(
                "div.box",
                create_element("div.box-head", self._text_box_label, self._kind_select),
                self.text_box.element,
                self._error,
            ),
            self._notices.element,
        )

    def render(self) -> None:
        state = self._session.state
        draft, index = state
        question = state.question
        if draft.is_set:
            title_label = self._translate("question.title", number=index + 1)
        else:
            title_label = self._translate("editor.title")
        set_text(self._title_input.previousSibling, title_label)
        sync_value(self._title_input, question.title)
        prompt = question.settings.get("prompt", "")
        sync_value(self._prompt_input, prompt)
        self._prompt_all_button.hidden = not prompt or all(
            other.settings.get("prompt") == prompt for other in draft.questions
        )
        self.text_box.set_text(question.text)
        self._notices.render(state)
        self._reward_picture.render(Reward.from_question(question), index)
        panel_key = question.kind, index, len(draft.questions)
        if panel_key != self._panel_key:
            self._panel_key = panel_key
            self._render_kind_labels(question.kind)
            self._open_panel(question.kind)
        if self.panel:
            self.options.render(state, ("prompt", *self.panel.MANAGED_SETTINGS))
        elif not PARTS[question.kind].panel_module:
            self.options.render(state, ("prompt",))
        self.panel_slot.hidden = self._session.needs_input
        if self.panel and not self._session.needs_input:
            self.panel.render(self._session.state.question)  # `_open_panel` may have amended it.
        if question.has_math:
            self._formula_job.start(self._check_formulas(question))
        else:
            self._formula_job.cancel()
            self._formula_error = None
        self.render_error()

    def get_authored_draft(self) -> Draft:
        """Return the session's draft without a panel's `BLANK_TEXT`, so that it counts as empty."""
        state = self._session.state
        if self.panel and state.question.text == self.panel.BLANK_TEXT and not state.draft.is_set:
            return state.with_question(replace(state.question, text="")).draft
        return state.draft

    async def _check_formulas(self, question: QuestionDraft) -> None:
        self._formula_error = await find_formula_error(question, self._context.loader)
        if not question.error:
            self.render_error()

    def render_error(self, is_submitting: bool = False) -> None:
        """Show the question's error. Unless `is_submitting`, incomplete text is only a hint."""
        question = self._session.state.question
        is_blank = question.text.strip() in ("", self.panel.BLANK_TEXT if self.panel else "")
        is_suppressed = self._session.needs_input or (is_blank and not is_submitting)
        error = None if is_suppressed else question.error or self._formula_error
        if error and error.code == "order_unconfirmed" and not is_submitting:
            error = None  # The panel asks for the order.
        is_hint = error and error.code in _INCOMPLETE_ERROR_CODES and not is_submitting
        message = self._context.format_error(error) if error else ""
        if error and error.code in _SETTING_ERROR_CODES:
            name = str(error.details.get("name", "pick"))
            label = translate_or_default(self._translate, f"option.{name}", name)
            message = self._translate(f"options.{error.code}", **{**error.details, "name": label})
            if is_submitting:
                self.options.element.open = True
        self._error.className = "small" if is_hint else "error"
        set_text(self._error, message)
        is_invalid = error and not is_hint
        set_attributes(self.text_box.element, aria_invalid="true" if is_invalid else None)

    def _render_kind_labels(self, kind: str) -> None:
        translate = self._translate
        self._kind_select.value = kind
        self._prompt_input.placeholder = translate_or_default(translate, f"kind.{kind}.prompt")
        set_text(self._text_box_label, translate_or_default(translate, f"kind.{kind}.box", kind))
        example = translate_or_default(translate, f"kind.{kind}.example")
        set_attributes(self.text_box.element, placeholder=example, data_kind=kind)

    def _open_panel(self, kind: str) -> None:
        """Replace the panel with that of `kind`, if it has one. Its module loads on first use."""
        self._panel_scope.close()
        self._panel_scope = self._scope.create_child()
        self.panel = None
        if not PARTS[kind].panel_module:
            self.panel_slot.replaceChildren()
            self.panel_slot.removeAttribute("data-leads")
            return
        if kind not in self._panel_classes:
            self.panel_slot.replaceChildren()
            self._panel_job.start(self._load_panel_classes(kind))
            return
        host = PanelHost(
            self._panel_scope,
            self._context,
            self._update_question,
            self._amend_question,
            self._announce_text,
            self._import_files,
        )
        panel = self._panel_classes[kind](host)
        self.panel = panel
        self.panel_slot.replaceChildren(panel.element)
        self.panel_slot.toggleAttribute("data-leads", panel.IS_PRIMARY_INPUT)
        question = self._session.state.question
        if panel.BLANK_TEXT and not question.text:
            self._session.amend_question(replace(question, text=panel.BLANK_TEXT))
            self.text_box.set_text(panel.BLANK_TEXT)

    async def _load_panel_classes(self, kind: str) -> None:
        try:
            module = await packs.load_module(self._context.loader, PARTS[kind].panel_module)
            self._panel_classes |= module.PANELS
        finally:
            self._panel_key = None  # The next render opens the panel, or retries the download.
        self.render()

    def _update_question(self, question: QuestionDraft, undo_group: str = "") -> None:
        self._session.update_question(question, undo_group)
        self._on_change("edit")

    def _amend_question(self, question: QuestionDraft) -> None:
        # Rendering a long text is debounced, so the panel's result may be for an outdated text.
        if question.text == self._session.state.question.text:
            self._session.amend_question(question)
            self._on_change("amend")

    def _on_text_input(self, text: str, undo_group: str) -> str:
        question = self._session.state.question.with_typed_text(text)
        question = question.with_dependencies_renumbered(self.text_box.base_text)
        self._session.update_question(question, undo_group)
        self._on_change("keystroke")
        return question.text

    def _on_paste(self, paste: Paste) -> bool:
        """Import `paste`, unless it adds lines among dependencies, which only typing renumbers."""
        is_insertion = bool((paste.head + paste.tail).strip())
        if is_insertion and has_dependencies(self._session.state.question.body):
            return False
        return self._import_paste(paste)

    def _set_title(self, title: str) -> None:
        was_set = self._session.state.draft.is_set

        def apply_title(draft: Draft, index: int) -> Draft:
            if was_set:
                return draft.with_question(index, replace(draft.questions[index], title=title))
            # If the import is rerun and now yields a set, this becomes the set's title.
            return draft.with_title(title)

        self._session.edit_metadata(apply_title, "title")
        self._on_change("edit")

    def _set_prompt(self, for_all: bool) -> None:
        self._set_option("prompt", self._prompt_input.value, for_all)
        if for_all:
            self._prompt_input.focus()
            self._announce_text(self._translate("editor.prompt_all_done"))

    def _set_option(self, name: str, value: str, for_all: bool) -> None:
        def apply_setting(draft: Draft, index: int) -> Draft:
            question_index = None if for_all else index
            if name == "reward":
                return with_reward_message(draft, value, question_index)
            return draft.with_setting(name, value, question_index)

        self._session.edit_metadata(apply_setting, f"{name} {for_all}")
        self._on_change("edit")

    def _set_reward(self, reward: Reward, undo_group: str) -> None:
        self._session.edit_metadata(
            lambda draft, index: draft.with_setting("reward", reward.to_text(), index), undo_group
        )
        self._on_change("edit")

    def _apply_notice_edit(self, edit: Callable[[Draft, int], Draft], announcement: str) -> None:
        self._session.edit_metadata(edit)
        self._on_change("edit")
        self._announce_text(announcement)
        focus_element(self.options.element.firstChild)  # The pressed button is now hidden.

    def _set_kind(self, kind: str) -> None:
        text = self._session.state.question.text
        if self.panel and text == self.panel.BLANK_TEXT:
            text = ""
        self._session.set_kind(kind, text)
        self._on_change("edit")
