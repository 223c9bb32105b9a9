"""Gives every line of a worksheet a role, once a layout has found the lines with the pieces."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence

from puzzle.formats.lists import boilerplate
from puzzle.formats.lists.models import LineRole
from puzzle.formats.lists.sentences import ends_sentence
from puzzle.formats.lists.worksheet.answers import contains_majority_of_pieces, parse_label_sequence
from puzzle.formats.lists.worksheet.lines import NUMBER_LABELS, LineType, WorksheetLine

_ROLES_BY_TYPE: Mapping[LineType, LineRole] = {
    "setting": "setting",
    "form": "left_out",
    "part": "left_out",
    "key_heading": "left_out",
    "answer": "answer",
    "note": "note",
}


class Page:
    """The lines of a worksheet that are not blank, and the roles that the author chose."""

    def __init__(self, lines: Sequence[WorksheetLine], fixed_roles: Mapping[int, LineRole]) -> None:
        self.lines = lines
        self.fixed_roles = fixed_roles
        self.key_numbers = _find_key_section(lines)
        self.question_lines = [
            line
            for line in lines
            if line.number not in self.key_numbers
            and fixed_roles.get(line.number, "item") in ("item", "question")
        ]

    @property
    def is_for_pupils(self) -> bool:
        """Whether the page has an ordering instruction, a name line or a space for an answer."""
        return any(
            (line.type == "form" and not set(line.text) <= set("-→⇒↓=…."))
            or boilerplate.is_ordering_instruction(line.text)
            for line in self.lines
        )


def _find_key_section(lines: Sequence[WorksheetLine]) -> set[int]:
    """Return the numbers of the lines from a heading such as "Answers" to any further question."""
    numbers: set[int] = set()
    is_in_key = False
    has_questions = False
    for index, line in enumerate(lines):
        following = lines[index + 1 : index + 2]
        if line.type == "key_heading" and has_questions:
            starts_key = any(other.label or other.type == "part" for other in following)
            is_in_key = is_in_key or starts_key
        elif is_in_key and line.type == "text":
            candidates = [line, *(other for other in following if line.label and not other.label)]
            is_in_key = not any(
                other.scramble and other.scramble.delimiter == "slash" for other in candidates
            )
        has_questions = has_questions or bool(line.label or line.scramble)
        if is_in_key:
            numbers.add(line.number)
    return numbers


class RoleParser:
    """Fills `roles`, by line number. `bodies` are the lines of `page` that hold pieces."""

    def __init__(
        self, page: Page, bodies: Collection[WorksheetLine], choice_style: str = ""
    ) -> None:
        self.roles: dict[int, LineRole] = {}
        self.has_options = False  # whether a question is multiple choice
        self._page = page
        self._body_numbers = {line.number for line in bodies}
        self._last_body_number = max(self._body_numbers, default=0)
        self.question_style = self._find_question_style(choice_style)  # "" if there are no numbers
        self._question_values: set[int] = set()
        self._body: WorksheetLine | None = None  # the latest in the current question
        self._has_prompt = False  # whether the current question has any text besides its pieces
        self._has_title = "title" in page.fixed_roles.values()
        self._previous_role: LineRole | None = None  # ignoring lines that are left out
        self._previous_type: LineType = "text"
        self._previous_lines: Sequence[WorksheetLine] = ()  # the previous line, if there is one
        for index, line in enumerate(page.lines):
            following = page.lines[index + 1 : index + 2]
            role = page.fixed_roles.get(line.number) or self._get_role(line, following)
            self._record_role(line, role)

    def get_lines(self, role: LineRole) -> list[WorksheetLine]:
        return [line for line in self._page.lines if self.roles[line.number] == role]

    @property
    def numbered_questions(self) -> list[WorksheetLine]:
        return [line for line in self.get_lines("question") if line.style == self.question_style]

    @property
    def answers(self) -> list[WorksheetLine]:
        """The answer lines, without the `=` lines that add an alternative to one."""
        return [line for line in self.get_lines("answer") if not line.text.startswith("=")]

    def _find_question_style(self, choice_style: str) -> str:
        """Return the number style that most often is the nearest one at or above a body."""
        counts: Counter[str] = Counter()
        style = ""
        for line in self._page.question_lines:
            if line.style in NUMBER_LABELS and line.style != choice_style:
                style = line.style
            if style and (line.number in self._body_numbers or not self._body_numbers):
                counts[style] += 1
                style = ""
        return max(counts, key=counts.__getitem__, default="")

    def _is_numbered(self, line: WorksheetLine) -> bool:
        return bool(self.question_style) and line.style == self.question_style

    def _get_role(self, line: WorksheetLine, following: Sequence[WorksheetLine]) -> LineRole:
        """Return the role of `line`. `following` holds the next line, if there is one."""
        is_first = self._previous_role is None and not self._has_title
        if line.type != "text":
            return "title" if is_first and line.type == "key_heading" else _ROLES_BY_TYPE[line.type]
        if line.number in self._page.key_numbers:
            return "answer" if line.style in NUMBER_LABELS else "note"
        if line.number in self._body_numbers:
            return "question" if self._is_numbered(line) else "item"
        if self._is_option(line, following):
            self.has_options = True
            return "left_out"
        if self._is_answer(line):
            return "answer"
        if self._is_numbered(line):
            return "instruction" if self._is_part_instruction(line, following) else "question"
        precedes_body = any(other.number in self._body_numbers for other in following)
        if not self._question_values and not self._body:
            return self._get_heading_role(line, precedes_body)
        return self._get_prose_role(line, precedes_body)

    def _is_part_instruction(self, line: WorksheetLine, following: Sequence[WorksheetLine]) -> bool:
        """Return True if `line` is an instruction whose number is its part's, above question 1."""
        precedes_first_question = any(
            other.label and self._is_numbered(other) and other.label.value == 1
            for other in following
        )
        return precedes_first_question and boilerplate.is_instruction(line.text)

    def _is_option(self, line: WorksheetLine, following: Sequence[WorksheetLine]) -> bool:
        """Return True if `line` is one of several labelled sentences that the pupil picks from."""
        scramble = self._body and self._body.scramble
        if not scramble or not line.label or self._is_numbered(line):
            return False
        run = [other for other in (*self._previous_lines, *following) if other.style == line.style]
        return bool(run) and all(
            contains_majority_of_pieces(scramble, other.content) for other in (line, run[0])
        )

    def _is_answer(self, line: WorksheetLine) -> bool:
        """Return True for an answer below its pieces, or in a key with no heading."""
        is_repeat = line.label is not None and line.label.value in self._question_values
        if is_repeat and line.style in NUMBER_LABELS and line.number > self._last_body_number > 0:
            return True
        if self._is_numbered(line):
            return False
        if self._previous_type == "key_heading" and self._question_values:
            return True
        if (
            self._body
            and self._body.scramble
            and contains_majority_of_pieces(self._body.scramble, line.text)
        ):
            return True
        is_word = line.text.rstrip(".").isascii() and line.text.rstrip(".").isalnum()
        return bool(self._body and not is_word and parse_label_sequence(line.text))

    def _get_heading_role(self, line: WorksheetLine, precedes_body: bool) -> LineRole:
        """Return the role of `line`, which is above the first question."""
        if boilerplate.is_instruction(line.text):
            return "instruction"
        is_prompt = precedes_body and not self.question_style
        if is_prompt and (self._has_title or ends_sentence(line.text)):
            return "question"
        return "left_out" if self._has_title else "title"

    def _get_prose_role(self, line: WorksheetLine, precedes_body: bool) -> LineRole:
        """Return the role of `line`, which has no question number and is below a question."""
        continues_prompt = self._previous_role == "question" and not self._body
        if continues_prompt or (precedes_body and not self.question_style):
            return "question"
        if boilerplate.is_instruction(line.text):
            return "instruction"
        if line.is_heading or line.style in NUMBER_LABELS or self._previous_type == "part":
            return "left_out"
        if self._previous_role in ("item", "question") and not self._has_prompt:
            return "question" if self.question_style else "note"  # a translation below the pieces
        return "note" if self._previous_role in ("answer", "note", "item") else "left_out"

    def _record_role(self, line: WorksheetLine, role: LineRole) -> None:
        self.roles[line.number] = role
        if role == "question" and (self._is_numbered(line) or not self.question_style):
            self._question_values.add(line.label.value if line.label else 0)
            self._body = None
            self._has_prompt = False
        if line.number in self._body_numbers:
            self._body = line
        elif role == "question" and line.content:
            self._has_prompt = True
        if role not in ("left_out", "setting"):
            self._previous_role = role
        self._has_title = self._has_title or role == "title"
        self._previous_type = line.type
        self._previous_lines = (line,)
