"""JSON serialization and merging of drafts. docs/storage.md describes the format."""

from collections.abc import Mapping
from typing import Annotated, NamedTuple

from puzzle import limits
from puzzle.editor.draft import Draft
from puzzle.editor.question_draft import QuestionDraft
from puzzle.errors import PuzzleError
from puzzle.formats.text import lexer, upgrade_body
from puzzle.kinds.table import KINDS
from puzzle.storage import serialization
from puzzle.storage.pictures import compute_digest
from puzzle.storage.version_vectors import (
    EMPTY_VECTOR,
    VersionVector,
    includes_vector,
    merge_vectors,
)

_ERROR_CODE = "backup_damaged"


class SavedDraft(NamedTuple):
    draft: Draft
    puzzle_key: str  # of the draft's document, or empty if the draft is incomplete
    modified_at: int  # modification time in milliseconds since the Unix epoch
    is_unverified: bool = False  # True if migration from version 1 may have changed the document
    revisions: VersionVector = EMPTY_VECTOR

    @property
    def fingerprint(self) -> str:
        """A string that identifies this revision of the draft on any device."""
        return f"{self.modified_at}-{self.puzzle_key}"

    @property
    def history(self) -> VersionVector:
        """`revisions`, or for an earlier release's draft, one write named by its fingerprint."""
        return self.revisions or {self.fingerprint: 1}


class _DraftRecord(NamedTuple):
    title: Annotated[str, "title"]
    settings: Annotated[Mapping[str, str], "settings"]
    puzzle_key: Annotated[str, "puzzle_key"]
    modified_at: Annotated[int, "edited"]
    is_unverified: Annotated[bool, "unverified"] = False
    revisions: Annotated[VersionVector, "revisions"] = EMPTY_VECTOR
    text_version: Annotated[int, "text_version"] = 2  # of the puzzle text in the questions


class _QuestionRecord(NamedTuple):
    kind: Annotated[str, "kind"]
    title: Annotated[str, "title"]
    settings: Annotated[Mapping[str, str], "settings"]
    text: Annotated[str, "text"]
    # Declared for validation only: an absent value and an empty one have different meanings.
    text_before_typing: Annotated[str, "before_typing"] = ""
    is_unordered: Annotated[bool, "unordered"] = False


def _question_to_fields(question: QuestionDraft) -> dict[str, object]:
    fields: dict[str, object] = {
        "kind": question.kind,
        "title": question.title,
        "settings": question.settings,
        "text": question.text,
    }
    if question.text_before_typing is not None:
        fields["before_typing"] = question.text_before_typing
    if question.is_unordered:
        fields["unordered"] = True
    return fields


def _draft_to_fields(saved: SavedDraft) -> dict[str, object]:
    draft = saved.draft
    record = _DraftRecord(
        draft.title,
        draft.settings,
        saved.puzzle_key,
        saved.modified_at,
        saved.is_unverified,
        saved.revisions,
        lexer.VERSION,
    )
    questions = list(map(_question_to_fields, draft.questions))
    return {**serialization.to_fields(record), "questions": questions}


def _question_from_fields(fields: object, text_version: int) -> QuestionDraft:
    if not isinstance(fields, dict):
        raise PuzzleError(_ERROR_CODE)
    versioned_fields = fields | {"version": serialization.VERSION}
    record = serialization.from_fields(_QuestionRecord, versioned_fields, _ERROR_CODE)
    if record.kind not in KINDS:
        raise PuzzleError(_ERROR_CODE)
    settings = record.settings
    body_text = record.text
    text_before_typing = fields.get("before_typing")
    if text_version < lexer.VERSION:
        settings, body_text = upgrade_body(record.kind, record.settings, body_text)
        if text_before_typing:
            _, text_before_typing = upgrade_body(record.kind, record.settings, text_before_typing)
    return QuestionDraft(
        record.kind,
        record.title,
        settings,
        body_text,
        text_before_typing,
        is_unordered=record.is_unordered,
    )


def _migrate_version_1(fields: object) -> SavedDraft:
    """Raises PuzzleError if `fields` is invalid, or the browser has not loaded `migrations`."""
    try:
        from puzzle.storage import migrations  # noqa: PLC0415
    except ImportError as error:
        raise PuzzleError("download") from error
    old_draft = serialization.from_fields(migrations.DraftV1, fields, _ERROR_CODE)
    draft, is_unverified = migrations.migrate_draft(old_draft)
    puzzle_key = draft.puzzle_key or old_draft.puzzle_key
    return SavedDraft(draft, puzzle_key, old_draft.modified_at, is_unverified)


def _draft_from_fields(fields: object) -> SavedDraft:
    if not isinstance(fields, dict):
        raise PuzzleError(_ERROR_CODE)
    if fields.get("version") == 1:
        return _migrate_version_1(fields)
    record = serialization.from_fields(_DraftRecord, fields, _ERROR_CODE)
    questions = fields.get("questions")
    if not isinstance(questions, list) or not 0 < len(questions) <= limits.MAX_QUESTIONS:
        raise PuzzleError(_ERROR_CODE)
    if record.text_version > lexer.VERSION:
        raise PuzzleError(_ERROR_CODE)
    question_drafts = (_question_from_fields(entry, record.text_version) for entry in questions)
    draft = Draft(tuple(question_drafts), record.title, record.settings)
    return SavedDraft(
        draft, record.puzzle_key, record.modified_at, record.is_unverified, record.revisions
    )


def serialize_draft(saved: SavedDraft) -> str:
    return serialization.to_json(_draft_to_fields(saved))


def parse_draft(text: str) -> SavedDraft:
    """Parse a serialized draft of any version. Raise PuzzleError if `text` is invalid."""
    return _draft_from_fields(serialization.parse_json(text, _ERROR_CODE))


def migrate_value(value: str) -> str:
    """Return the draft `value` in the current version. Raises PuzzleError.

    An unverified version 1 draft is unchanged, so that its author can check it first.
    """
    saved = parse_draft(value)
    if saved.is_unverified and serialization.is_version_1(value):
        return value
    return serialize_draft(saved)


def merge_drafts(stored: SavedDraft, incoming: SavedDraft) -> tuple[SavedDraft, ...]:
    """Return the revision that includes the other, or both if they were edited concurrently."""
    has_incoming = includes_vector(stored.history, incoming.history)
    has_stored = includes_vector(incoming.history, stored.history)
    is_same_draft = stored.draft == incoming.draft
    if has_incoming and (is_same_draft or not has_stored):
        return (stored,)
    if has_stored and not has_incoming:
        return (incoming,)
    older, newer = sorted(
        (stored, incoming), key=lambda saved: (saved.modified_at, serialize_draft(saved))
    )
    merged = newer._replace(revisions=merge_vectors(stored.history, incoming.history))
    if is_same_draft:
        return (merged,)
    copy_writer_id = compute_digest(serialize_draft(older._replace(revisions={})))[:12]
    return merged, older._replace(revisions={copy_writer_id: 1})
