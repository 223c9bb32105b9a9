"""The import of one paste or file into a draft. Its choices can change until an item is edited."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from puzzle.core.tasks import Task, scale_progress
from puzzle.editor.draft import Draft
from puzzle.editor.history import EditorState
from puzzle.editor.question_draft import QuestionDraft
from puzzle.formats import lists
from puzzle.formats.file_title import get_default_title
from puzzle.formats.lists.models import InputShape, LineRole
from puzzle.formats.lists.roles import SourceLine, with_roles
from puzzle.kinds.table import KINDS

# The ambiguities between layouts, whose answers are shown as previews.
_PREVIEWED_AMBIGUITIES = ("layout", "pairs", "sentence_column", "slash")


def get_import_shape(question: QuestionDraft) -> InputShape | None:
    """Return the shape that the importer reads the kind of `question` as, or None for a board."""
    return KINDS[question.kind].IMPORT_SHAPE


class ImportTarget(NamedTuple):
    """The destination of an import: the selected question's text between `head` and `tail`."""

    state: EditorState
    head: str = ""
    tail: str = ""
    default_title: str = ""  # a title that the author did not type, which an import may replace

    @property
    def replaces_question(self) -> bool:
        return not (self.head + self.tail).strip()

    def insert_draft(self, imported: Draft) -> EditorState:
        """Return `state` with the questions of `imported` inserted. Raises PuzzleError."""
        draft, index = self.state
        selected = self.state.question
        is_same_kind = not imported.is_set and imported.questions[0].kind == selected.kind
        if is_same_kind and not (self.replaces_question or imported.questions[0].is_unordered):
            parts = self.head.rstrip("\n"), imported.questions[0].text, self.tail.lstrip("\n")
            text = "\n".join(filter(None, parts))
            return self.state.with_question(replace(selected, text=text, text_before_typing=None))
        questions = [
            self._inherit_settings(question, imported.is_set) for question in imported.questions
        ]
        draft = replace(draft, settings={**draft.settings, **imported.settings})
        if not self.replaces_question:
            return EditorState(draft.splice_questions(index + 1, index + 1, questions), index + 1)
        if not imported.is_set:
            questions = [self._merge_title(questions[0])]
        elif not draft.title:
            current_title = "" if draft.is_set else selected.title
            draft = replace(draft, title=self._choose_title(current_title, imported.title))
        return EditorState(draft.splice_questions(index, index + 1, questions), index)

    def _choose_title(self, current_title: str, imported_title: str) -> str:
        """Return `imported_title`, unless it is empty or the author typed `current_title`."""
        if imported_title and current_title in ("", self.default_title):
            return imported_title
        return current_title

    def _inherit_settings(self, question: QuestionDraft, is_in_set: bool) -> QuestionDraft:
        """Return `question` with the selected question's settings as its defaults."""
        selected = self.state.question
        if is_in_set:
            defaults = selected.body_independent_settings
        else:
            defaults = dict(selected.with_kind(question.kind).settings)
        if self.replaces_question and selected.text.strip() and selected.text_before_typing != "":
            defaults.pop("reward", None)  # It belongs to the items that are replaced.
        return replace(question, settings={**defaults, **question.settings})

    def _merge_title(self, question: QuestionDraft) -> QuestionDraft:
        """Resolve the title of `question`. A displaced title becomes the prompt, if it has none."""
        title = self._choose_title(self.state.question.title, question.title)
        if question.title not in ("", title) and "prompt" not in question.settings:
            question = question.with_setting("prompt", question.title)
        return replace(question, title=title)


class ImportJob:
    """An import in progress. Several `sources` are sheets or batches, each with its own choices."""

    def __init__(
        self, target: ImportTarget, sources: Sequence[lists.Source], shape: InputShape | None = None
    ) -> None:
        self.target = target
        self.sources = sources
        self.choices = [lists.Choices(shape=shape, defer_key=True)] * len(sources)
        self.results: dict[int, lists.ImportResult] = {}  # import results, by source index
        self.preview_index = 0  # of the source that the report shows
        self.selected_indexes: Sequence[int] = (0,) if len(sources) == 1 else ()
        self.answer_previews: list[lists.ImportResult] = []  # for the previewed source's ambiguity
        self.replaces_set: bool | None = None  # None until the author has been asked
        self.is_applied = False
        self.file_name = ""  # the file name, or "" for a paste
        self.starts_new_draft = False
        # Edits made since the import, which are reapplied when its choices change.
        self.later_edits: list[Callable[[EditorState], EditorState]] = []

    def read_sources(self) -> Task[None]:
        """Read the sources with no result yet. Preview the first selected one that is ambiguous."""
        question = self.target.state.question
        is_typed_edit = self.sources[0].is_strict and not self.file_name
        forced_kind = question.kind if is_typed_edit or not get_import_shape(question) else ""
        source_count = len(self.sources)
        for index, source in enumerate(self.sources):
            if index not in self.results and (self.can_combine or index == self.preview_index):
                task = lists.read_steps(source, self.choices[index], forced_kind)
                self.results[index] = yield from scale_progress(
                    task, index / source_count, (index + 1) / source_count
                )
        ambiguous = (index for index in self.selected_indexes if self.results[index].doubts)
        self.preview_index = next(ambiguous, self.preview_index)
        self.answer_previews = []
        ambiguities = self.preview_result.doubts
        if ambiguities and ambiguities[0].code in _PREVIEWED_AMBIGUITIES:
            for answer in ambiguities[0].answers:
                task = lists.read_steps(
                    self.sources[self.preview_index], answer.choices, forced_kind
                )
                self.answer_previews.append((yield from scale_progress(task, 1, 1)))

    def set_choices(self, choices: lists.Choices) -> None:
        """Set the choices of the previewed source, and discard its result."""
        self.choices[self.preview_index] = choices
        self.results.pop(self.preview_index, None)

    def set_role(self, lines: Sequence[SourceLine], role: LineRole) -> None:
        self.set_choices(with_roles(self.choices[self.preview_index], lines, role))

    def set_placement(self, replaces_set: bool) -> None:
        self.replaces_set = replaces_set

    def select_sources(self, indexes: Sequence[int]) -> None:
        self.selected_indexes = indexes

    @property
    def preview_result(self) -> lists.ImportResult:
        return self.results[self.preview_index]

    @property
    def can_combine(self) -> bool:
        """Whether the sources may fit in one set. The batches of a question bank never do."""
        return not self.sources[0].is_strict

    @property
    def valid_indexes(self) -> list[int]:
        """The indexes of the sources that were read and produced a document."""
        return [index for index, result in sorted(self.results.items()) if result.puzzle]

    @property
    def has_line_roles(self) -> bool:
        """Whether the author can change the roles of the previewed source's lines."""
        source = self.sources[self.preview_index]
        is_board = not get_import_shape(self.target.state.question)
        return not (source.is_strict or is_board) and "\n" in source.text.strip()

    @property
    def has_report(self) -> bool:
        result = self.preview_result
        has_news = any((self.file_name, result.table, *result.notices, *result.offers))
        return (
            has_news or self.needs_input or (self.has_line_roles and self.target.replaces_question)
        )

    @property
    def needs_placement(self) -> bool:
        """Whether a set was pasted over one question of a set, and may be meant to replace all."""
        document = self.preview_result.puzzle
        state = self.target.state
        return (
            self.replaces_set is None
            and self.sources[0].is_paste
            and self.target.replaces_question
            and bool(state.question.text.strip())
            and len(state.draft.questions) > 1
            and document is not None
            and len(document.questions) > 1
        )

    @property
    def needs_input(self) -> bool:
        """Whether the author must still select a sheet, or answer a question, or fix an error."""
        results = [self.results[index] for index in self.selected_indexes]
        is_unresolved = not results or any(result.doubts or result.error for result in results)
        return is_unresolved or self.needs_placement

    def build_state(self) -> EditorState:
        """Return the editor state with the selected sources imported. Raises PuzzleError."""
        sources = [self.sources[index] for index in self.selected_indexes]
        results = [self.results[index] for index in self.selected_indexes]
        stem = get_default_title(self.file_name)
        combined = lists.as_set(sources, results, stem)
        if not combined.puzzle:
            assert combined.error
            raise combined.error
        imported = Draft.from_document(combined.puzzle)
        for index in combined.unkeyed_indexes:
            unordered = replace(imported.questions[index], is_unordered=True)
            imported = imported.with_question(index, unordered)
        target = self.target
        if self.replaces_set:
            question = replace(target.state.question, title="")
            draft = replace(target.state.draft, questions=(question,))
            is_default_title = draft.title == target.default_title and imported.title
            target = target._replace(
                state=EditorState(replace(draft, title="") if is_default_title else draft)
            )
        state = target.insert_draft(imported)
        if self.file_name and not state.draft.own_title:
            is_one_of_many_sheets = len(sources) == 1 and len(self.sources) > 1
            title = sources[0].name if is_one_of_many_sheets else stem
            state = state._replace(draft=state.draft.with_title(title))
        for edit in self.later_edits:
            state = edit(state)
        return state
