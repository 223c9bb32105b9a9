"""Adds class lists to the roster, and edits or removes each class."""

from collections.abc import Sequence
from functools import partial

from puzzle.core import roster
from puzzle.core.roster import RosterEntry
from puzzle.errors import PuzzleError
from puzzle.storage.roster_library import RosterLibrary
from puzzle.web.browser import drops, packs, solving
from puzzle.web.browser.context import Context
from puzzle.web.browser.controls import create_text_input
from puzzle.web.browser.dom import Js, create_button, create_element, create_field, set_text
from puzzle.web.browser.scope import Scope
from puzzle.web.editor.waiting import ProgressDialog
from puzzle.web.gradebook.names import isolate_text
from puzzle.web.gradebook.roster_status import RosterStatus
from puzzle.web.sharing import modal

_ROSTER_TEXT_MODULE = "puzzle.formats.roster_text"
_HEADING_KEYS = ("roster.class", "roster.number", "roster.name", "roster.other_name")


class RosterEditor:
    def __init__(
        self, scope: Scope, context: Context, rosters: RosterLibrary, status: RosterStatus
    ) -> None:
        translate = context.translate
        self._scope = scope
        self._context = context
        self._translate = translate
        self._rosters = rosters
        self._status = status
        self._class_names: list[str] = []
        self._progress = ProgressDialog(scope, translate)
        self._summary = create_element("summary")
        self._class_list = create_element("ul.roster-rows")
        self._text_input = create_element(
            "textarea", name="roster", rows=4, spellcheck="false", autocomplete="off"
        )
        self._class_input = create_text_input("roster-class", maxlength=40)
        chooser = drops.create_file_chooser(scope, "", self._open_files, multiple=True)
        self.element = create_element(
            "details.roster-editor",
            self._summary,
            self._class_list,
            create_field(translate("roster.box"), self._text_input),
            create_field(translate("roster.class_box"), self._class_input),
            create_element(
                "div.buttons",
                create_button(translate("roster.add"), "roster-add"),
                create_button(translate("roster.open"), "roster-open", "", "file"),
                chooser,
            ),
            create_element("p.small", translate("roster.about")),
            self._progress.element,
            open=not rosters.get_roster().rows,
        )
        scope.bind_actions(
            self.element,
            {
                "roster-add": self._add_text,
                "roster-open": chooser.click,
                "roster-edit": self._open_class_dialog,
                "roster-remove": self._remove_class,
            },
        )
        scope.add_listener(self.element, "drop", self._on_drop)

    def render_classes(self, entries: Sequence[RosterEntry]) -> None:
        translate = self._translate
        groups = roster.group_by_class(entries)
        self._class_names = list(groups)
        set_text(self._summary, translate("roster.summary", count=len(entries)))
        rows = []
        for index, (class_name, members) in enumerate(groups.items()):
            label = self._format_class(class_name)
            buttons = (
                create_button(
                    translate(f"roster.{action}"),
                    f"roster-{action}",
                    "quiet",
                    data_value=str(index),
                    aria_label=f"{translate(f'roster.{action}')}: {label}",
                )
                for action in ("edit", "remove")
            )
            size = translate("roster.class_size", name=label, count=len(members))
            rows.append(create_element("li", create_element("span", size), *buttons))
        self._class_list.replaceChildren(*rows)

    def _format_class(self, class_name: str) -> str:
        return isolate_text(class_name) if class_name else self._translate("roster.no_class")

    async def _add_text(self) -> None:
        self._add_entries(await self._read_entries(self._text_input.value))
        self._text_input.value = ""

    def _on_drop(self, event: Js) -> None:
        """Take a file that is dropped here as a roster. Elsewhere, the page reads it for codes."""
        if event.dataTransfer.files.length:
            event.preventDefault()
            event.stopPropagation()
            self._open_files(list(event.dataTransfer.files))

    def _open_files(self, files: list[Js]) -> None:
        self._progress.start(self._add_files(files))

    async def _add_files(self, files: list[Js]) -> None:
        loader = self._context.loader
        responses = await packs.load_module(loader, "puzzle.grading.responses")
        file_readers = await packs.load_module(loader, "puzzle.web.browser.file_readers")
        entries = []
        for file in files:
            with self._progress.attribute_errors_to(file):
                responses.check_size(file.size)
                data = (await file.arrayBuffer()).to_bytes()
                await file_readers.load_readers(loader, file.name, data)
                task = responses.read_roster_file(file.name, data)
                entries += await self._progress.track_task(task)
        self._progress.element.close()
        self._add_entries(entries)

    def _add_entries(self, new_entries: Sequence[RosterEntry]) -> None:
        default_class = " ".join(self._class_input.value.split())
        classified = roster.with_default_class(new_entries, default_class)
        previous = self._rosters.get_roster().entries
        entries = roster.add_entries(previous, classified)
        added_count = len(entries) - len(previous)
        message = self._translate(
            "roster.added", new=added_count, old=len(classified) - added_count
        )
        self._class_input.value = ""
        self._store_entries(entries, message)

    def _store_entries(self, entries: Sequence[RosterEntry], message: str) -> None:
        previous = self._rosters.get_roster().entries
        self._rosters.set_entries(entries)
        self._status.report_change(
            message, partial(self._rosters.revert_entries, previous, entries)
        )

    def _remove_class(self, class_index: str) -> None:
        class_name = self._class_names[int(class_index)]
        entries = roster.replace_class(self._rosters.get_roster().entries, class_name, ())
        label = self._format_class(class_name)
        self._store_entries(entries, self._translate("roster.removed", name=label))

    async def _open_class_dialog(self, class_index: str) -> None:
        translate = self._translate
        class_name = self._class_names[int(class_index)]
        await packs.load_module(self._context.loader, _ROSTER_TEXT_MODULE)
        from puzzle.formats import roster_text  # noqa: PLC0415

        if modal.is_open(self.element):
            return
        label = self._format_class(class_name)
        members = roster.get_class_entries(self._rosters.get_roster().entries, class_name)
        text = roster_text.write_roster_text(members, list(map(translate, _HEADING_KEYS)))
        text_input = create_element("textarea", text, rows=12, spellcheck="false")
        error_line = create_element("p.error", role="alert")
        scope = self._scope.create_child(
            lambda error: set_text(error_line, self._context.format_error(error))
        )
        dialog = modal.open_dialog(
            scope,
            self._context,
            self.element,
            label,
            create_field(translate("roster.edit_box"), text_input),
            error_line,
            create_button(translate("roster.save"), "roster-save", "primary"),
        )

        async def save_class() -> None:
            edited = await self._read_entries(text_input.value, class_name)
            entries = roster.replace_class(self._rosters.get_roster().entries, class_name, edited)
            dialog.close()
            self._store_entries(entries, translate("roster.saved", name=label))

        scope.bind_actions(dialog, {"roster-save": save_class})

    async def _read_entries(self, text: str, default_class: str = "") -> list[RosterEntry]:
        """Return the pupils in `text`. Raises PuzzleError if there are none."""
        await packs.load_module(self._context.loader, _ROSTER_TEXT_MODULE)
        from puzzle.formats import roster_text  # noqa: PLC0415

        entries = await solving.run_task(roster_text.read_roster_text(text))
        if not entries:
            raise PuzzleError("roster_empty")
        return roster.with_default_class(entries, default_class)
