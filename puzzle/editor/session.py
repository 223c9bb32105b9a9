"""The editor's logic. The page renders a `Session` and forwards the author's actions to it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import reduce
from operator import and_

from puzzle.core.body import Entry, split_note
from puzzle.core.document import Document
from puzzle.core.search import finish
from puzzle.core.tasks import Task
from puzzle.editor.draft import Draft
from puzzle.editor.history import EditorState, History
from puzzle.editor.import_job import ImportJob, ImportTarget, get_import_shape
from puzzle.editor.question_draft import QuestionDraft
from puzzle.editor.typed_text import create_typed_source
from puzzle.formats import lists
from puzzle.formats import text as puzzle_text
from puzzle.formats.lists.added_rows import format_added_rows
from puzzle.formats.lists.models import ColumnRole
from puzzle.formats.text.lexer import normalize_newlines
from puzzle.kinds.table import KINDS


class Session:
    def __init__(self, draft: Draft, default_title: str = "") -> None:
        """`default_title` is a title that the author did not type, which an import may replace."""
        self.history = History(draft)
        self.import_job: ImportJob | None = None
        self.closed_drafts: list[Draft] = []  # replaced by a file's new draft, and not yet saved
        self._default_title = default_title
        self._column_roles: Sequence[ColumnRole] = ()  # of the table that was imported last

    @property
    def state(self) -> EditorState:
        return self.history.current

    @property
    def needs_input(self) -> bool:
        """Whether an import is blocked until the author makes a choice."""
        return bool(self.import_job and self.import_job.needs_input)

    # Edits

    def push_state(self, state: EditorState, undo_group: str = "") -> None:
        """End the import job, if any, and record `state` as an undo step."""
        self.import_job = None
        self.history.push_state(state, undo_group)

    def update_question(self, question: QuestionDraft, undo_group: str = "") -> None:
        self.push_state(self.state.with_question(question), undo_group)

    def amend_question(self, question: QuestionDraft) -> None:
        """Replace the selected question without recording an undo step."""
        self.history.current = self.state.with_question(question)

    def edit_metadata(self, edit: Callable[[Draft, int], Draft], undo_group: str = "") -> None:
        """Change a title or a setting by `edit(draft, question_index)`.

        An import job for the selected question stays open, and reapplies `edit` when it is rerun.
        """

        def apply_edit(state: EditorState) -> EditorState:
            return state._replace(draft=edit(state.draft, state.question_index))

        job = self.import_job
        if job and job.target.state.question_index == self.state.question_index:
            job.later_edits.append(apply_edit)
        else:
            self.import_job = None
        self.history.push_state(apply_edit(self.state), undo_group)

    def set_kind(self, kind: str, text: str) -> None:
        """Change the selected question to `kind`, and import `text` as if it had been typed."""
        blank = replace(self.state.question.with_kind(kind), text="")
        self.update_question(blank.with_typed_text(text))
        self.import_typed_text()

    def insert_question(self, question: QuestionDraft, index: int) -> None:
        """Insert `question` at `index` and select it. Raises PuzzleError if the set is full."""
        draft = self.state.draft.splice_questions(index, index, [question])
        self.push_state(EditorState(draft, index))

    def append_blank_question(self) -> None:
        """Append a question with the kind and the inherited settings of the selected one."""
        selected = self.state.question
        blank = QuestionDraft(selected.kind, settings=selected.inheritable_settings)
        self.insert_question(blank, len(self.state.draft.questions))

    def duplicate_question(self) -> None:
        self.insert_question(self.state.question, self.state.question_index + 1)

    @property
    def can_join_sentences(self) -> bool:
        """Whether the draft is several sentences with no alternative answers or distractors.

        A single list could not represent those, nor fixed text or a missing key.
        """
        questions = self.state.draft.questions
        return len(questions) > 1 and all(
            get_import_shape(question) == "sentences"
            and len(question.body) == 1
            and not (question.is_unordered or {"prefix", "suffix"} & question.settings.keys())
            for question in questions
        )

    def join_sentences(self) -> None:
        """Convert the set to one list. Each question's title becomes its item's note."""
        draft = self.state.draft
        body = [
            entry._replace(notes=(*split_note(question.title), *entry.notes))
            for question in draft.questions
            for entry in question.body
        ]
        all_settings = (question.body_independent_settings.items() for question in draft.questions)
        common_settings = dict(sorted(reduce(and_, all_settings)))
        joined = QuestionDraft(title=draft.title.strip(), settings=common_settings).with_body(body)
        self.push_state(EditorState(Draft((joined,), settings=draft.settings)))

    def move_question(self, from_index: int, to_index: int) -> None:
        draft = self.state.draft.with_question_moved(from_index, to_index)
        self.push_state(EditorState(draft, to_index))

    def delete_question(self) -> None:
        index = self.state.question_index
        draft = self.state.draft.without_question(index)
        self.push_state(EditorState(draft, min(index, len(draft.questions) - 1)))

    def select_question(self, index: int) -> None:
        if self.needs_input:
            self.import_job = None
        self.history.select_question(index)

    def undo(self) -> None:
        self.import_job = None
        self.history.undo()

    def redo(self) -> None:
        self.import_job = None
        self.history.redo()

    # Importing

    def should_import_paste(self, head: str, text: str, tail: str) -> bool:
        """Return whether pasting `text` between `head` and `tail` is an import, not typing."""
        shape = get_import_shape(self.state.question)
        is_multiline = "\n" in text.strip()
        if (head + tail).strip():
            return shape == "list" and (is_multiline or bool(self._format_rows(head, text, tail)))
        return shape != "sentences" or is_multiline or "\t" in text

    def _format_rows(self, head: str, text: str, tail: str) -> str:
        """Return `text` as puzzle text if it is rows that continue a table's list, else ""."""
        if head.rpartition("\n")[2].strip() and tail.partition("\n")[0].strip():
            return ""
        has_notes = any(entry.notes for entry in self.state.question.body)
        return format_added_rows(text, self._column_roles, has_notes)

    def import_paste(self, head: str, text: str, tail: str, source: lists.Source) -> Task[None]:
        """Import `source`, which was pasted as `text` between `head` and `tail`."""
        target = ImportTarget(self.state, head, tail, self._default_title)
        shape = get_import_shape(self.state.question)
        if shape == "list" and target.replaces_question:
            shape = None  # The importer detects it.
        elif shape == "list" and (rows := self._format_rows(head, text, tail)):
            merged = "\n".join(filter(None, (head.rstrip("\n"), rows, tail.lstrip("\n"))))
            self.update_question(replace(self.state.question, text=merged, text_before_typing=None))
            return
        job = ImportJob(target, [source], shape)
        yield from job.read_sources()
        if job.needs_placement:  # The question stays as it is, in case the author cancels.
            self.import_job = job
            return
        question = self.state.question
        if target.replaces_question:
            question = replace(question, text="", text_before_typing=None, is_unordered=False)
        self.update_question(question.with_typed_text(head + text + tail))
        if not _has_same_error(job.preview_result, self.state.question):
            self._apply_import(job)

    def import_file(self, name: str, sources: Sequence[lists.Source]) -> Task[None]:
        """Import a file into the selected question if it is blank, or else into a new draft.

        The file inherits no settings, so that it gives the same quiz through every interface.
        """
        state = self.state
        starts_new_draft = bool(state.question.text.strip())
        if starts_new_draft:
            state = EditorState(Draft())
        else:
            state = state.with_question(replace(state.question, settings={}))
            if len(state.draft.questions) == 1:
                state = EditorState(replace(state.draft, settings={}))
        job = ImportJob(ImportTarget(state, default_title=self._default_title), sources)
        job.file_name = name
        job.starts_new_draft = starts_new_draft
        yield from job.read_sources()
        self._apply_import(job)

    def rerun_import(self) -> Task[None]:
        """Run the import job again after its choices have changed. Raises PuzzleError."""
        if job := self.import_job:
            self.import_job = None  # The task may be cancelled while results are missing.
            yield from job.read_sources()
            self._apply_import(job)

    def _apply_import(self, job: ImportJob) -> None:
        """Make `job` current and, unless it needs input, apply its result to the history."""
        state = None if job.needs_input else job.build_state()
        self.import_job = job
        if state is None:
            return
        table = job.preview_result.table
        self._column_roles = table.roles if table else ()
        if job.is_applied or job.replaces_set is not None:
            self.history.push_state(state)
        elif job.starts_new_draft:
            self.closed_drafts.append(self.state.draft)
            self.history = History(job.target.state.draft)
            self.history.push_state(state)
        elif job.file_name or job.preview_result.notices:
            self.amend_question(_accept_verbatim(self.state.question))  # Undo restores this.
            self.history.push_state(state)
        else:
            self.history.current = state
        job.is_applied = True
        if state.draft.own_title != job.target.state.draft.own_title:
            self._default_title = "" if job.later_edits else state.draft.own_title

    def dismiss_import(self) -> None:
        self.import_job = None

    def reject_import(self) -> None:
        """End the import job, and keep the text as it was typed."""
        self.import_job = None
        self.amend_question(_accept_verbatim(self.state.question))

    def import_typed_text(self) -> None:
        """Accept newly typed text. Called when the author leaves the text box.

        Text that is wholly new is imported. An edit of earlier text is only parsed, and only if it
        has a title or a setting to move out of the box, or `create_typed_source` changed it.
        """
        question = self.state.question
        if question.text_before_typing is None or self.needs_input:
            return
        if question.text.strip() and not KINDS[question.kind].VERBATIM:
            source = create_typed_source(question)
            if not source.is_strict or source.notices or question.is_body_truncated:
                job = self._read_typed_source(source)
                if _has_same_error(job.preview_result, question):
                    return
                if question.is_body_truncated or _has_changes(job.preview_result, question):
                    self._apply_import(job)
                    return
        self.amend_question(replace(question, text_before_typing=None))

    def _read_typed_source(self, source: lists.Source) -> ImportJob:
        question = self.state.question
        shape = None if puzzle_text.detect_kind(question.body) else get_import_shape(question)
        job = ImportJob(
            ImportTarget(self.state, default_title=self._default_title), [source], shape
        )
        finish(job.read_sources())
        return job

    def build_document(self) -> Document | None:
        """Import all typed text and return the validated document.

        Returns None while an import needs input. For an invalid draft, selects the first invalid
        question and raises PuzzleError.
        """
        selected_index = self.state.question_index
        for index in reversed(range(len(self.state.draft.questions))):
            if (
                self.state.draft.questions[index].text_before_typing is not None
                and not self.needs_input
            ):
                self.history.select_question(index)
                self.import_typed_text()
        if self.needs_input:
            return None
        draft = self.state.draft
        invalid = (index for index, question in enumerate(draft.questions) if question.error)
        self.history.select_question(next(invalid, selected_index))
        return puzzle_text.validate_document(draft.to_document())


def _has_same_error(result: lists.ImportResult, question: QuestionDraft) -> bool:
    """Return whether the import fails with the error that the text box already shows."""
    return bool(result.error and question.error and result.error.code == question.error.code)


def _has_changes(result: lists.ImportResult, question: QuestionDraft) -> bool:
    """Return whether `result` has an error or an ambiguity, or another body than `question`."""
    if result.doubts or not (result.puzzle and question.puzzle):
        return True
    imported = [(puzzle.KIND, puzzle.to_body()) for puzzle in result.puzzle.questions]
    return imported != [(question.kind, question.puzzle.to_body())]


def _accept_verbatim(question: QuestionDraft) -> QuestionDraft:
    """Mark the text of `question` as imported. If it does not parse, each line becomes an item."""
    if question.is_body_truncated:
        lines = (line.strip() for line in normalize_newlines(question.text).split("\n"))
        return question.with_body([Entry(line) for line in lines if line])
    return replace(question, text_before_typing=None)
