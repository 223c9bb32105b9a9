"""Result codes: the text encoding of a pupil's submission. docs/results.md specifies the format.

A code contains only uppercase letters and digits, so chats, forms, URLs and spreadsheets leave it
unchanged. X and Z are not base32hex digits, so they delimit the payload in any text and truncation
is always detected.
"""

import base64
import re
import time
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from puzzle import limits
from puzzle.core.document import Document
from puzzle.core.question_set import Pupil
from puzzle.core.rules import State
from puzzle.core.status import Outcome, Result
from puzzle.errors import PuzzleError
from puzzle.formats.piece_ids import PieceIds, join_answer, split_answer
from puzzle.formats.quiz_id import compute_versioned_id

# Version 1 numbers pieces by their position in the answer key, and has no indentation.
VERSION = 2

_OUTCOMES: tuple[Outcome, ...] = ("solved", "playing", "shown")
_MAX_FIELD_LENGTH = 100
_CHECKSUM_LENGTH = 6
_UTC_OFFSET_UNIT_SECONDS = 900
_UTC_OFFSET_BIAS = 64

_CODE = re.compile(r"NARABE(?P<version>[0-9]{1,3})X(?P<digits>[0-9A-V]*+)(?P<end>Z?)")
_CODE_START = re.compile(r"(?=NARABE[0-9]{1,3}X)", re.IGNORECASE | re.ASCII)
_CODE_WITHOUT_PREFIX = re.compile(r"(?<![0-9A-V])[0-9A-V]{20,}+Z(?![0-9A-Za-z])")
# Characters that mail and chat clients insert to wrap a long token.
_WRAP_CHARACTERS = re.compile(r"[\s>\u00ad\u200b]+")


class Submission(NamedTuple):
    pupil: Pupil
    quiz_id: str  # from `compute_quiz_id`
    timestamp: int  # Unix time in seconds
    utc_offset: int  # of the pupil's device, in seconds
    results: tuple[Result, ...]  # with encoded answers, which `resolve_results` turns into states
    version: int = VERSION

    @property
    def date(self) -> str:
        """The submission time, formatted in the pupil's time zone."""
        return time.strftime("%Y-%m-%d %H:%M", time.gmtime(self.timestamp + self.utc_offset))


def compute_quiz_id(document: Document) -> str:
    """Return an id that is equal for a quiz's file, draft, Practice link and Homework link."""
    return compute_versioned_id(document, VERSION)


def compute_quiz_ids(document: Document) -> tuple[str, str]:
    """Return the ids that a code for `document` may have: the current one, and version 1's."""
    return compute_quiz_id(document), compute_versioned_id(document, 1)


def create_submission(
    document: Document, pupil: Pupil, timestamp: int, utc_offset: int, results: Sequence[Result]
) -> Submission:
    """Return the submission of `results`, whose answers are states of `document`'s questions."""
    encoded = _convert_answers(document, results, PieceIds.to_answer)
    return Submission(pupil, compute_quiz_id(document), timestamp, utc_offset, encoded)


def resolve_results(submission: Submission, document: Document) -> tuple[Result, ...]:
    """Return the results of `submission` with its answers as states of `document`'s questions.

    The quiz id is not compared. For version 2, `document` may have any answer key over the same
    pieces. Raises ValueError if the number of questions or an answer does not fit `document`.
    """
    results = submission.results
    if submission.version > 1:
        results = _convert_answers(document, results, PieceIds.to_state)
    for question, result in zip(document.questions, results, strict=True):
        for state in {result.first_answer, result.last_answer} - {()}:
            question.create_rules(state)
    return results


def _convert_answers(
    document: Document, results: Sequence[Result], convert: Callable[[PieceIds, State], State]
) -> tuple[Result, ...]:
    converted = []
    for question, result in zip(document.questions, results, strict=True):
        piece_ids = PieceIds(question)
        first_answer = convert(piece_ids, result.first_answer)
        last_answer = convert(piece_ids, result.last_answer)
        converted.append(result._replace(first_answer=first_answer, last_answer=last_answer))
    return tuple(converted)


def write(submission: Submission) -> str:
    bits = "".join(_encode_fields(submission))
    bits += "0" * (-len(bits) % 40)
    packed = base64.b32hexencode(int(bits, 2).to_bytes(len(bits) // 8))
    digits = packed.decode().rstrip("0")
    return f"NARABE{submission.version}X{digits}{_compute_checksum(digits)}Z"


def _compute_checksum(digits: str) -> str:
    return base64.b32hexencode(zlib.crc32(digits.encode()).to_bytes(4)).decode()[:_CHECKSUM_LENGTH]


def _encode_number(value: int) -> str:
    """Return the exponential Golomb code of `value`. Small values have short codes."""
    binary = f"{value + 1:b}"
    return "0" * (len(binary) - 1) + binary


def _encode_fields(submission: Submission) -> Iterator[str]:
    for text in submission.pupil:
        data = _normalize_whitespace(text)[:_MAX_FIELD_LENGTH].encode()
        yield _encode_number(len(data)) + "".join(f"{byte:08b}" for byte in data)
    yield f"{int(submission.quiz_id, 16):032b}{submission.timestamp % 2**32:032b}"
    yield f"{submission.utc_offset // _UTC_OFFSET_UNIT_SECONDS + _UTC_OFFSET_BIAS:07b}"
    yield _encode_number(len(submission.results))
    encode_answer = _encode_state if submission.version == 1 else _encode_answer
    for result in submission.results:
        seconds = round(result.elapsed_milliseconds / 1000)
        yield from map(
            _encode_number, (_OUTCOMES.index(result.outcome), result.attempt_count, seconds)
        )
        yield encode_answer(result.first_answer)
        yield (
            "1"
            if result.last_answer == result.first_answer
            else "0" + encode_answer(result.last_answer)
        )
    yield "1"  # Sentinel bit: keeps trailing zero bits from being trimmed with the padding.


def _compute_lehmer_code(pieces: State) -> list[int]:
    """Return the index of each of `pieces` among the non-negative integers not used before it."""
    unused = list(range(max(pieces, default=0) + 1))
    indices = []
    for piece in pieces:
        indices.append(unused.index(piece))
        del unused[indices[-1]]
    return indices


def _encode_state(state: State) -> str:
    """Return the version 1 encoding of `state`: its length and Lehmer code."""
    return "".join(map(_encode_number, (len(state), *_compute_lehmer_code(state))))


def _encode_answer(answer: State) -> str:
    """Return the version 2 encoding of the canonical `answer`. See `piece_ids`."""
    piece_ids, levels = split_answer(answer)
    if not piece_ids:
        return _encode_number(0)
    id_count = max(piece_ids) + 1
    fields = [_encode_number(len(piece_ids)), _encode_number(id_count - len(piece_ids))]
    for slot, index in enumerate(_compute_lehmer_code(piece_ids)):
        if width := (id_count - slot - 1).bit_length():
            fields.append(f"{index:0{width}b}")
    return "".join((*fields, *map(_encode_number, (len(levels), *levels))))


def _normalize_whitespace(text: str) -> str:
    """Replace non-printable characters other than ZWNJ with spaces, and collapse whitespace."""
    return " ".join(
        "".join(
            character if character.isprintable() or character == "\u200c" else " "
            for character in text
        ).split()
    )


class _BitReader:
    """Decodes a payload. Every method raises ValueError if the bits are truncated or invalid."""

    def __init__(self, digits: str) -> None:
        # The leading 1 preserves the payload's leading zero bits, and is skipped.
        self._bits = f"{int('1' + digits, 32):b}"
        self._position = 1

    def read_fixed(self, width: int) -> int:
        start = self._position
        self._position += width
        if self._position > len(self._bits):
            raise ValueError(f"payload ends inside a field of {width} bits")
        return int(self._bits[start : self._position] or "0", 2)

    def read_numbers(self, count: int, maximum: int) -> list[int]:
        """Read `count` exponential Golomb codes, none of which may exceed `maximum`."""
        bits = self._bits
        position = self._position
        values = []
        for _ in range(count):
            first_one_index = bits.index("1", position)
            position = 2 * first_one_index - position + 1
            values.append(int(bits[first_one_index:position], 2) - 1)
        if position > len(bits) or max(values, default=0) > maximum:
            raise ValueError(f"number is truncated or exceeds {maximum}")
        self._position = position
        return values

    def read_text(self) -> str:
        [length] = self.read_numbers(1, 4 * _MAX_FIELD_LENGTH)
        return _normalize_whitespace(self.read_fixed(8 * length).to_bytes(length).decode())

    def read_state(self) -> State:
        [count] = self.read_numbers(1, 2 * limits.MAX_ITEMS + 1)
        indices = self.read_numbers(count, 2 * limits.MAX_ITEMS)
        unused = list(range(count + max(indices, default=0)))
        return tuple(map(unused.pop, indices))

    def read_answer(self) -> State:
        [count] = self.read_numbers(1, limits.MAX_ITEMS + 1)
        if not count:
            return ()
        [unused_count] = self.read_numbers(1, limits.MAX_ITEMS)
        unused = list(range(count + unused_count))
        piece_ids = []
        for _ in range(count):
            index = self.read_fixed((len(unused) - 1).bit_length())
            if index >= len(unused):
                raise ValueError(f"index {index} exceeds the {len(unused)} unused piece ids")
            piece_ids.append(unused.pop(index))
        [level_count] = self.read_numbers(1, limits.MAX_ITEMS)
        levels = self.read_numbers(level_count, limits.MAX_INDENT)
        return join_answer(tuple(piece_ids), tuple(levels))

    def read_result(self, version: int) -> Result:
        outcome, attempts, seconds = self.read_numbers(3, 2**32)
        if outcome >= len(_OUTCOMES):
            raise ValueError(f"unknown outcome index {outcome}")
        read_answer = self.read_state if version == 1 else self.read_answer
        first = read_answer()
        last = first if self.read_fixed(1) else read_answer()
        return Result(_OUTCOMES[outcome], first, last, attempts, seconds * 1000)

    def read_header(self) -> tuple[Pupil, str]:
        """Read the pupil and the quiz id."""
        return Pupil(
            self.read_text(), self.read_text(), self.read_text()
        ), f"{self.read_fixed(32):08x}"

    def read_submission(self, version: int) -> Submission:
        pupil, encoded_quiz_id = self.read_header()
        timestamp = self.read_fixed(32)
        offset = (self.read_fixed(7) - _UTC_OFFSET_BIAS) * _UTC_OFFSET_UNIT_SECONDS
        [count] = self.read_numbers(1, limits.MAX_QUESTIONS)
        return Submission(
            pupil,
            encoded_quiz_id,
            timestamp,
            offset,
            tuple(self.read_result(version) for _ in range(count)),
            version,
        )


def _is_intact(match: re.Match[str]) -> bool:
    """Return True if the code has its terminator and a valid checksum."""
    digits = match["digits"][:-_CHECKSUM_LENGTH]
    checksum = match["digits"][-_CHECKSUM_LENGTH:]
    return bool(match["end"]) and _compute_checksum(digits) == checksum


def read(code: str) -> Submission:
    """Decode `code`. Raises PuzzleError if it is truncated, corrupt or of a newer version."""
    match = _CODE.fullmatch(code)
    if match and int(match["version"]) > VERSION:
        raise PuzzleError("code_newer")
    if not (match and match["end"]):
        raise PuzzleError("code_cut")
    if (version := int(match["version"])) and _is_intact(match):
        with suppress(ValueError):
            return _BitReader(match["digits"][:-_CHECKSUM_LENGTH]).read_submission(version)
    raise PuzzleError("code_damaged")


def read_pupil_name(code: str) -> str:
    """Return the pupil's name in `code`, or an empty string if it cannot be decoded.

    The name is the first field, so a truncated code still shows the teacher who must resend it.
    """
    if match := _CODE.match(code):
        with suppress(ValueError):
            return _BitReader(match["digits"]).read_text()
    return ""


def read_quiz_id(code: str) -> str:
    """Return the quiz id without decoding the answers, or an empty string if `code` is invalid."""
    match = _CODE.fullmatch(code)
    is_valid = match and 1 <= int(match["version"]) <= VERSION and _is_intact(match)
    return read_partial_quiz_id(code) if is_valid else ""


def read_partial_quiz_id(code: str) -> str:
    """Return the unverified quiz id of a truncated or corrupt `code`, or an empty string."""
    if match := _CODE.match(code):
        with suppress(ValueError):
            return _BitReader(match["digits"]).read_header()[1]
    return ""


def find_codes(text: str) -> list[str]:
    """Return every result code in `text`, including truncated and corrupt ones.

    Raises PuzzleError if there are more than `limits.MAX_RESULT_CODES`.
    """
    preamble, *parts = _CODE_START.split(text, limits.MAX_RESULT_CODES + 1)
    codes = _CODE_WITHOUT_PREFIX.findall(preamble)
    for part in parts:
        match = _CODE.match(part.upper())
        assert match, "every part starts with a code prefix"
        unwrapped = None if match["end"] else _CODE.match(_WRAP_CHARACTERS.sub("", part).upper())
        if unwrapped and _is_intact(unwrapped):
            codes += [
                unwrapped[0],
                *_CODE_WITHOUT_PREFIX.findall(part, part.lower().index("z") + 1),
            ]
        else:
            codes += [match[0], *_CODE_WITHOUT_PREFIX.findall(part, match.end())]
    check_code_count(codes)
    return codes


def check_code_count(codes: Sequence[str]) -> None:
    if len(codes) > limits.MAX_RESULT_CODES:
        raise PuzzleError("too_many_codes", maximum=limits.MAX_RESULT_CODES)
