"""A question in the editor. Unlike a Puzzle, it may be incomplete or invalid."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from puzzle.core.body import DEPENDS_DIRECTIVE, Entry
from puzzle.core.markup import validate_long_text
from puzzle.core.puzzle import Puzzle
from puzzle.core.search import finish
from puzzle.core.settings import TextSetting
from puzzle.core.tasks import Task
from puzzle.core.tex import find_formulas
from puzzle.editor.dependencies import renumber_dependencies
from puzzle.errors import PuzzleError
from puzzle.formats.text import build_question, check_length, format_body
from puzzle.formats.text.fences import create_fence, is_fence
from puzzle.formats.text.lexer import INNER_BREAK, Lexer
from puzzle.kinds.table import KINDS


class _LexedBody(NamedTuple):
    entries: Sequence[Entry]
    error: PuzzleError | None


@dataclass(frozen=True)
class QuestionDraft:
    """`text` is the body in strict puzzle text, so it is parsed without import heuristics."""

    kind: str = next(iter(KINDS))
    title: str = ""
    settings: Mapping[str, str] = field(default_factory=dict)  # raw input, by `@name`
    text: str = ""
    # The value of `text` before the author began typing. None once the typed text is imported.
    text_before_typing: str | None = None
    # True for a question that was imported without an answer key, so that `text` is in scrambled
    # order. It is invalid until the author confirms the order.
    is_unordered: bool = False

    @classmethod
    def from_puzzle(cls, puzzle: Puzzle) -> QuestionDraft:
        """Return the draft of `puzzle`. That of a keyless one is unordered."""
        draft = cls(
            puzzle.KIND, puzzle.title, puzzle.serialize_settings(), is_unordered=puzzle.is_keyless
        )
        return draft.with_body(puzzle.with_written_order_as_key().to_body())

    def with_setting(self, name: str, value: str) -> QuestionDraft:
        """Return a copy with the setting `name` set to `value`, or reset if `value` is empty."""
        return replace(self, settings=with_value(self.settings, name, value))

    def is_enabled(self, name: str) -> bool:
        """Return True if the boolean setting `name` is on."""
        return self.settings.get(name) == "on"

    @property
    def has_math(self) -> bool:
        return self.is_enabled("math")

    @property
    def has_unrendered_tex(self) -> bool:
        """Whether the question contains a formula although `@math` is off."""
        texts = (text for _, text in self.iterate_markup())
        return not self.has_math and any(next(find_formulas(text), None) for text in texts)

    def iterate_markup(self) -> Iterator[tuple[int | None, str]]:
        """Yield each text that is displayed as markup, with its line in `text` if it has one."""
        yield None, self.title
        for name, definition in KINDS[self.kind].get_settings().items():
            if isinstance(definition.setting_type, TextSetting):
                yield None, self.settings.get(name, "")
        line_offset = int(self._has_implicit_fence)
        for entry in self.body:
            if not entry.verbatim:
                yield entry.line, entry.text
            yield from enumerate(entry.notes, start=entry.note_line - line_offset)

    @property
    def inheritable_settings(self) -> dict[str, str]:
        """The settings that a new question inherits from this one."""
        per_question_names = {
            name
            for kind in KINDS.values()
            for name, definition in kind.get_settings().items()
            if not definition.carries_over
        }
        return {
            name: value for name, value in self.settings.items() if name not in per_question_names
        }

    @property
    def body_independent_settings(self) -> dict[str, str]:
        """The settings that stay valid when the body is replaced."""
        common = {
            name: value for name, value in self.settings.items() if name in Puzzle.get_settings()
        }
        return common | self.inheritable_settings

    def with_kind(self, kind: str) -> QuestionDraft:
        """Return a copy of another `kind`, without the settings that depend on the body."""
        if kind == self.kind:
            return self
        settings = self.body_independent_settings
        is_unordered = self.is_unordered and KINDS[kind].TRAITS.is_quiz
        return replace(self, kind=kind, settings=settings, is_unordered=is_unordered)

    def with_body(self, body: Sequence[Entry]) -> QuestionDraft:
        """Return a copy whose text is `body`. Code is shown without a fence if it needs none."""
        lines = [line.replace("\n", INNER_BREAK) for line in format_body(body)]
        is_code = bool(body) and all(entry.verbatim for entry in body)
        is_one_fence = is_code and lines.index(lines[0], 1) == len(lines) - 1
        if is_one_fence and KINDS[self.kind].VERBATIM and not _starts_with_fence(lines[1]):
            lines = lines[1:-1]
        return replace(self, text="\n".join(lines), text_before_typing=None)

    def with_typed_text(self, text: str) -> QuestionDraft:
        """Return a copy with `text`, remembering the text from before the author began typing."""
        original_text = self.text if self.text_before_typing is None else self.text_before_typing
        return replace(self, text=text, text_before_typing=original_text)

    def with_dependencies_renumbered(self, previous_text: str) -> QuestionDraft:
        """Return a copy whose dependencies name the same items as they did in `previous_text`."""
        if DEPENDS_DIRECTIVE not in previous_text or self.is_body_truncated:
            return self
        body = renumber_dependencies(replace(self, text=previous_text).body, self.body)
        return self if body == list(self.body) else replace(self, text=self.with_body(body).text)

    @property
    def body(self) -> Sequence[Entry]:
        """The entries of `text` up to any lexer error, whether or not they form a valid puzzle."""
        return self._lexed_body.entries

    @property
    def is_body_truncated(self) -> bool:
        """Whether `body` omits part of `text`, which writing `body` back would therefore lose."""
        return self._lexed_body.error is not None

    @property
    def puzzle(self) -> Puzzle | None:
        """The parsed question, even if `is_unordered`. None if `text` or a setting is invalid."""
        return None if isinstance(self._parse_result, PuzzleError) else self._parse_result

    @property
    def error(self) -> PuzzleError | None:
        """The validation error, if any. Its line number refers to `text`."""
        if isinstance(self._parse_result, PuzzleError):
            return self._parse_result
        return PuzzleError("order_unconfirmed") if self.is_unordered else None

    @property
    def _has_implicit_fence(self) -> bool:
        return KINDS[self.kind].VERBATIM and not _starts_with_fence(self.text)

    def parse_steps(self) -> Task[None]:
        """Parse `text` in steps, so that `body`, `puzzle` and `error` then return at once."""
        vars(self)["_lexed_body"] = yield from self._lex_body()
        yield 1
        _ = self._parse_result
        yield 1

    @cached_property
    def _lexed_body(self) -> _LexedBody:
        return finish(self._lex_body())

    def _lex_body(self) -> Task[_LexedBody]:
        lexer = Lexer()
        section = lexer.sections[0]
        try:
            check_length(self.text)
            text = _wrap_in_fence(self.text) if self._has_implicit_fence else self.text
            yield from lexer.read_steps(text)
        except PuzzleError as error:
            return _LexedBody(section.body, error)
        if len(lexer.sections) > 1 or section.title is not None or section.settings:
            return _LexedBody(section.body, PuzzleError("not_in_box"))
        return _LexedBody(section.body, None)

    @cached_property
    def _parse_result(self) -> Puzzle | PuzzleError:
        error = self._lexed_body.error
        if error is None:
            try:
                return self._build_puzzle()
            except PuzzleError as build_error:
                error = build_error
        if error.code == "setting_kind":  # That message mentions `@kind`, which the form hides.
            error = PuzzleError("not_in_kind", error.line, name=error.details["name"])
        elif error.code == "size_differs":  # Likewise `@size`.
            error = PuzzleError("rows_differ", error.line, **error.details)
        if error.line and self._has_implicit_fence:
            error.line -= 1
        return error.with_traceback(None)

    def _build_puzzle(self) -> Puzzle:
        validate_long_text(self.title, None)
        settings = {name: value.strip() for name, value in self.settings.items()}
        kind = KINDS[self.kind]
        return build_question(kind, self.title.strip(), settings, self.body, setting_lines={})


def with_value(settings: Mapping[str, str], name: str, value: str) -> dict[str, str]:
    """Return a copy of `settings` with `name` set to `value`, omitting empty values."""
    return {key: text for key, text in {**settings, name: value}.items() if text}


def _starts_with_fence(text: str) -> bool:
    return is_fence(text.lstrip().partition("\n")[0])


def _wrap_in_fence(text: str) -> str:
    fence = create_fence(text)
    return f"{fence}\n{text}\n{fence}"
