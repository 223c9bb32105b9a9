"""The Share dialog: a link, its QR code, HTML snippets, and file exports."""

from collections.abc import Callable

import js

from puzzle.core.document import Document
from puzzle.core.markup import to_plain_text
from puzzle.errors import PuzzleError
from puzzle.export import homework, snippets
from puzzle.formats import link, lists
from puzzle.storage.results_library import ResultsLibrary
from puzzle.storage.roster_library import RosterLibrary
from puzzle.web.browser import clipboard, packs
from puzzle.web.browser.context import Context
from puzzle.web.browser.dom import (
    Js,
    create_button,
    create_checkbox,
    create_element,
    create_field,
    focus_element,
    set_text,
    to_js_object,
)
from puzzle.web.browser.scope import Job, Scope
from puzzle.web.sharing import modal, publishing
from puzzle.web.sharing.exports import ExportSection
from puzzle.web.sharing.homework_form import HomeworkForm
from puzzle.web.sharing.teacher_copy import TeacherCopyPanel
from puzzle.web.storage.service import LibraryService, open_library

_CLASSROOM_SHARE_URL = "https://classroom.google.com/share"
# The controls that take the link out of the dialog, or that show that it has been sent.
_SENDING_CONTROLS = (
    "a, [data-action=copy], [data-action=file], [data-action=enlarge], [data-action=export]"
)


async def open_share_dialog(
    scope: Scope,
    context: Context,
    parent: Js,
    document: Document,
    dealt: Document | None = None,
    shows_answers: bool = True,
    on_choice: Callable[[Document], None] = lambda _: None,
) -> None:
    """Open the Share dialog in `parent`, unless a dialog is open there. Raises PuzzleError.

    `dealt` is `document` with the current deal as its fixed start. If `shows_answers` is false,
    the link is shared unchanged, and outputs that reveal the answer key are omitted. `on_choice`
    receives the shared document whenever an option changes.
    """
    document = await publishing.shrink_pictures(context, document)
    dealt = await publishing.shrink_pictures(context, dealt) if dealt else document
    service = await open_library(context) if shows_answers else None
    if not modal.is_open(parent):
        dialog = _ShareDialog(scope.create_child(), context, document, dealt, service)
        dialog.open(parent, on_choice)


class _ShareDialog:
    """`service` is None for a player who may not see the answers, whose dialog stores nothing."""

    def __init__(
        self,
        scope: Scope,
        context: Context,
        document: Document,
        dealt: Document,
        service: LibraryService | None,
    ) -> None:
        shows_answers = service is not None
        translate = context.translate
        self._scope = scope
        self._context = context
        self._translate = translate
        self._original = document
        self._dealt = dealt
        self._shared = document  # with the dialog's options applied
        self._title = to_plain_text(
            document.get_display_name(translate), has_math=document.has_math
        )
        self._service = service
        self._results = results = ResultsLibrary(service.library) if service else None
        self._homework_form = None
        if service and results:
            class_names = RosterLibrary(service.library).list_class_names()
            self._homework_form = HomeworkForm(scope, context, results, document, class_names)
        self._teacher_copy = TeacherCopyPanel(scope, context, self._on_copy_saved)
        self._storage_warning = create_element("p.warning", role="alert")
        self._board_warning = create_element("p.warning", role="alert")
        self._key_warning = create_element("p.warning", role="alert")
        self._qr_job = Job(scope)
        self._text_fields = {
            "link": create_element("input", type="text", readonly=True),
            "answers": create_element("input", type="text", readonly=True),
            "script": create_element("textarea", readonly=True, rows=4),
            "iframe": create_element("textarea", readonly=True, rows=3),
        }
        self._copy_statuses = {
            name: create_element("span.small", role="status") for name in self._text_fields
        }
        self._same_deal_checkbox = create_checkbox(translate("share.exact"), True)
        self._same_deal_checkbox.hidden = document == dealt
        self._warning = create_element("p.warning")
        self._qr_container = create_element("div.qr")
        self._classroom_link = create_element(
            "a.button", translate("share.classroom"), target="_blank", rel="noreferrer"
        )
        self._file_button = create_button(translate("share.file"), "file", "", "file")
        self._results_link = create_element(
            "a.button.quiet", translate("share.results"), target="_blank"
        )
        self._export_section = ExportSection(scope, context, document)
        self._answers_section = create_element(
            "details",
            create_element("summary", translate("test.afterwards")),
            self._build_copy_field("answers"),
        )
        self._outputs = create_element(
            "div",
            self._build_copy_field("link", "primary", self._classroom_link, self._file_button),
            self._warning,
            self._qr_container,
            self._results_link,
            self._answers_section,
            create_element(
                "details",
                create_element("summary", translate("share.embed")),
                self._build_copy_field("script") if shows_answers else None,
                self._build_copy_field("iframe"),
                open=not document.questions[0].TRAITS.is_quiz,  # Boards are usually embedded.
            ),
            self._export_section.element if shows_answers else None,
        )

    def open(self, parent: Js, on_choice: Callable[[Document], None]) -> None:
        def on_input(_: Js) -> None:
            self._render_outputs()
            on_choice(self._shared)

        scope = self._scope
        homework_controls = self._homework_form.element if self._homework_form else None
        controls = create_element("div", homework_controls, self._same_deal_checkbox)
        title = self._translate("share")
        self._dialog = modal.open_dialog(
            scope,
            self._context,
            parent,
            title,
            self._storage_warning,
            self._board_warning,
            controls,
            self._key_warning,
            self._teacher_copy.element,
            self._outputs,
        )
        scope.bind_actions(
            self._dialog,
            {"copy": self._copy_text, "file": self._save_file, "enlarge": self._toggle_large_qr},
        )
        scope.add_listener(controls, "input", on_input)
        scope.add_listener(self._dialog, "cancel", self._on_cancel)
        self._render_outputs()
        self._track_sending()
        self._focus_primary_button()

    def _focus_primary_button(self) -> None:
        is_pending = self._teacher_copy.is_pending
        copy_button = self._dialog.querySelector("[data-action=copy]")
        focus_element(self._teacher_copy.button if is_pending else copy_button)

    def _on_copy_saved(self) -> None:
        self._render_outputs()
        self._focus_primary_button()

    def _track_sending(self) -> None:
        """Store the document whenever its link leaves the dialog, and never for a mere change."""
        service = self._service
        results = self._results
        if not (service and results):
            return

        def show_error(error: Exception) -> None:
            set_text(self._storage_warning, self._context.format_error(error))

        def record_sending(event: Js) -> None:
            if event.type in ("copy", "dragstart") or event.target.closest(_SENDING_CONTROLS):
                publishing.record_sent_document(self._context, results, self._shared)

        def record_display() -> None:
            """Keep homework without listing it, in case pupils have scanned its QR code."""
            if self._shared.homework:
                results.add_quiz(self._shared, self._title, is_sent=False)

        async def check_boards() -> None:
            warning = await publishing.check_solvability(self._context, self._original)
            set_text(self._board_warning, warning)

        scope = self._scope.create_child(show_error)
        for event_type in ("click", "auxclick", "contextmenu", "copy", "dragstart"):
            scope.add_listener(self._outputs, event_type, record_sending)
        scope.add_cleanup(record_display)
        service.add_subscriber(scope, lambda: set_text(self._storage_warning, service.warning))
        set_text(self._storage_warning, service.warning)
        scope.create_task(check_boards())

    def _build_copy_field(self, name: str, classes: str = "", *extra_buttons: Js) -> Js:
        copy_button = create_button(
            self._translate(f"copy.{name}"), "copy", classes, data_value=name
        )
        return create_element(
            "div.copyable",
            create_field(self._translate(f"share.{name}"), self._text_fields[name]),
            create_element("div.buttons", copy_button, *extra_buttons, self._copy_statuses[name]),
        )

    def _render_outputs(self) -> None:
        source = self._dealt if self._same_deal_checkbox.firstChild.checked else self._original
        document = self._homework_form.apply_options(source) if self._homework_form else source
        # Hide the outputs while an option is invalid, or a test's key exists only in this browser.
        self._teacher_copy.set_document(document)
        self._outputs.hidden = document is None or self._teacher_copy.is_pending
        if document is None:
            return
        self._shared = document
        base_url = self._context.loader.base
        pupils_copy = document.without_key()
        url = link.build_url(pupils_copy, base_url)
        self._answers_section.hidden = not document.is_test
        answers_url = homework.build_answers_url(document, base_url) if document.is_test else ""
        self._text_fields["answers"].value = answers_url
        self._text_fields["link"].value = url
        self._text_fields["iframe"].value = snippets.build_iframe_snippet(
            pupils_copy, base_url, self._title
        )
        if self._homework_form:
            self._text_fields["script"].value = snippets.build_script_snippet(pupils_copy, base_url)
        self._clear_copy_statuses()
        query = js.URLSearchParams.new(to_js_object(url=url, title=self._title[:100])).toString()
        is_too_long = len(url) > publishing.MAX_CLASSROOM_URL_LENGTH
        self._classroom_link.href = f"{_CLASSROOM_SHARE_URL}?{query}"
        self._classroom_link.hidden = is_too_long
        self._file_button.hidden = not (is_too_long and self._homework_form)
        self._render_warnings(url, base_url)
        self._results_link.hidden = not (document.homework and self._homework_form)
        if self._results and document.homework:
            self._results_link.href = f"{base_url}#results/{self._results.find_quiz_id(document)}"
        self._export_section.set_document(document)
        self._qr_job.start(self._render_qr_code(url))

    def _render_warnings(self, url: str, base_url: str) -> None:
        warnings = []
        if any(map(publishing.get_embedded_picture, self._shared.questions)):
            warnings.append(self._translate("share.picture_inside"))
        if length_warning := publishing.get_length_warning(self._context, url):
            warnings.append(length_warning)
        if not self._file_button.hidden:
            message_key = "share.send_page" if self._shared.homework else "share.send_file"
            warnings.append(self._translate(message_key, site=base_url))
        self._warning.textContent = " ".join(warnings)
        replaces_key = self._results and publishing.replaces_sent_key(self._results, self._shared)
        set_text(self._key_warning, self._translate("share.replaces_key") if replaces_key else "")

    def _clear_copy_statuses(self) -> None:
        for status in self._copy_statuses.values():
            status.textContent = ""

    async def _copy_text(self, name: str) -> None:
        is_copied = await clipboard.copy_element_text(self._text_fields[name])
        self._clear_copy_statuses()
        message = self._translate("copied" if is_copied else "copy_manually")
        self._copy_statuses[name].textContent = message

    def _save_file(self) -> None:
        """Download practice as puzzle text. Homework's text would show its answers in order."""
        translate = self._translate
        if self._shared.homework:
            url = self._text_fields["link"].value
            label = translate("share.open_homework")
            page = homework.build_redirect_page(url, self._title, label, translate.language)
            clipboard.download_text(self._title, ".html", page)
        else:
            clipboard.download_text(self._title, ".txt", lists.editable(self._shared) + "\n")

    async def _render_qr_code(self, url: str) -> None:
        translate = self._translate
        try:
            await packs.load_module(self._context.loader, "puzzle.web.sharing.qr")
        except PuzzleError as error:
            self._qr_container.replaceChildren(
                create_element("p.warning", self._context.format_error(error))
            )
            return
        from puzzle.web.sharing import qr  # noqa: PLC0415

        code = qr.create_qr_code(url)
        if code is None:
            self._qr_container.replaceChildren(create_element("p.small", translate("qr.too_long")))
            return
        image = create_element("img", src=code.data_url, alt=translate("qr"), data_action="enlarge")
        self._enlarge_button = create_button(translate("qr.project"), "enlarge")
        density_warning = (
            create_element("p.small", translate("qr.dense")) if code.is_dense else None
        )
        self._qr_container.replaceChildren(
            image, create_element("div", self._enlarge_button, density_warning)
        )

    def _toggle_large_qr(self) -> None:
        is_large = self._dialog.toggleAttribute("data-projecting")
        label = self._translate("qr.back" if is_large else "qr.project")
        self._enlarge_button.firstChild.textContent = label
        focus_element(self._enlarge_button)

    def _on_cancel(self, event: Js) -> None:
        """Make Escape leave the enlarged QR code instead of closing the dialog."""
        if self._dialog.hasAttribute("data-projecting"):
            event.preventDefault()
            self._toggle_large_qr()
