"""Applies Excel number formats to numbers and dates. An unsupported format gives unstyled text."""

import re
from collections.abc import Sequence
from datetime import datetime
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from openpyxl.styles.numbers import BUILTIN_FORMATS, is_date_format
from openpyxl.utils.datetime import from_excel

# Format codes by id. Excel does not store these in the file.
BUILT_IN_FORMATS = {
    **BUILTIN_FORMATS,
    # These depend on the system locale, which the file does not record. ISO 8601 is unambiguous.
    14: "yyyy-mm-dd",
    22: "yyyy-mm-dd h:mm",
    **dict.fromkeys(range(5, 9), "General"),  # formats in the system locale's currency
    # openpyxl's codes for these two lack their separators.
    44: r'_("$"* #,##0.00_);_("$"* \(#,##0.00\);_("$"* "-"??_);_(@_)',
    47: "mm:ss.0",
    # Specific to Japanese Excel.
    **dict.fromkeys((27, 36, 50, 57), "ge.m.d"),
    **dict.fromkeys((28, 29, 51, 54, 58), "ggge年m月d日"),
    **dict.fromkeys((34, 52, 55), "yyyy年m月"),
    **dict.fromkeys((35, 53, 56), "m月d日"),
    30: "m/d/yy",
    31: "yyyy年m月d日",
    32: "h時mm分",
    33: "h時mm分ss秒",
}
_JAPANESE_ERAS = (
    (datetime(2019, 5, 1), "R", "令和"),
    (datetime(1989, 1, 8), "H", "平成"),
    (datetime(1926, 12, 25), "S", "昭和"),
    (datetime(1912, 7, 30), "T", "大正"),
    (datetime(1868, 1, 1), "M", "明治"),
)
_TOKEN = re.compile(
    r'"[^"]*+"|[\\_*].|\[[^\]]*+\]|general|am/pm|(?:[#0?]++ )?[#?]++/(?:[#?]++|[1-9][0-9]*+)'
    r"|\.?[#0?][#0?,.]*+(?:e[+-]0++)?|([ymdhsgea])\1*+|.",
    re.IGNORECASE | re.DOTALL,
)
# A token that is not a date field or a digit pattern must match this. Conditions, alternative
# numeral systems and alternative calendars do not match, and are unsupported.
_LITERAL = re.compile(
    r'"(?P<quoted>.*)"|\\(?P<escaped>.)|\[\$(?P<currency>[^-]*)(?:-(?:\w{1,4}|[a-z-]+))?\]'
    r"|[_*].|\[(?:black|blue|cyan|green|magenta|red|white|yellow|color ?\d+)\]"
    r"|(?P<sign>[^a-z#0?@.\[])",
    re.IGNORECASE | re.DOTALL,
)
_DIGIT_PATTERN_START = re.compile(r"\.?[#0?]")
_DECIMAL = re.compile(r"([#?0,]*?)(?:\.(0*[#?]*))?(,*)")
# The era, its year and the weekday, which openpyxl does not recognize as date fields.
_JAPANESE_DATE_FIELD = re.compile("g{1,3}|e{1,2}|a{3,4}")
_OTHER_LOCALE = re.compile(r"\[\$-(?!0?411\]|ja)", re.IGNORECASE)
_MAX_FORMAT_LENGTH = 255
_SECONDS_PER_DAY = 24 * 60 * 60
_ROUNDING = Context(prec=1000, rounding=ROUND_HALF_UP)


class Cell(NamedTuple):
    text: str
    value: float | datetime | None = None  # None for text. A time with no date is in days.


class _UnknownFormatError(Exception):
    """The format code is unsupported, or its output would differ between spreadsheet programs."""


def create_number_cell(number: float, format_code: str, epoch: datetime) -> Cell:
    """Return the cell that displays `number` with `format_code`. Dates count days from `epoch`."""
    if format_code == "General" and number % 1 == 0 and abs(number) < 1e15:  # the commonest case
        return Cell(str(int(number)), number)
    is_date, sections = _parse_format(format_code[:_MAX_FORMAT_LENGTH])
    date_time = _to_datetime(number, epoch) if is_date else None
    value = date_time if date_time and number >= 1 else number
    try:
        if date_time:
            return Cell(_format_date(number, sections[0], epoch).strip(), value)
        return Cell(
            _format_unstyled(number) if is_date else _format_signed(number, sections).strip(), value
        )
    except _UnknownFormatError:
        if date_time:
            if number < 1:
                pattern = "%H:%M:%S"
            elif number % 1:
                pattern = "%Y-%m-%d %H:%M:%S"
            else:
                pattern = "%Y-%m-%d"
            return Cell(date_time.strftime(pattern), value)
        return Cell(_format_unstyled(number), value)


@lru_cache(maxsize=256)
def _parse_format(format_code: str) -> tuple[bool, list[list[str]]]:
    """Return whether `format_code` is a date format, and the tokens of each `;` section."""
    sections: list[list[str]] = [[]]
    for match in _TOKEN.finditer(format_code):
        if match[0] == ";":
            sections.append([])
        else:
            sections[-1].append(match[0])
    has_japanese_field = any(map(_JAPANESE_DATE_FIELD.fullmatch, sections[0]))
    return is_date_format(format_code) or has_japanese_field, sections


def _parse_literal(token: str) -> str:
    match = _LITERAL.fullmatch(token)
    if not match:
        raise _UnknownFormatError
    return match[match.lastgroup] if match.lastgroup else ""


def _format_unstyled(number: float) -> str:
    """Format with Excel's 15 significant digits. Only extreme magnitudes get an exponent."""
    digits = Decimal(f"{number or 0:.15g}")
    return f"{digits:f}" if -10 < digits.adjusted() < 15 else f"{digits:E}"


def _format_signed(number: float, sections: Sequence[Sequence[str]]) -> str:
    if any(token[:2] in ("[<", "[>", "[=") for section in sections for token in section):
        raise _UnknownFormatError
    # The sections are for positive, negative and zero values. The negative one includes its sign.
    if number < 0:
        section_index = 1
    elif number == 0:
        section_index = 2
    else:
        section_index = 0
    if section_index >= len(sections) or "@" in sections[section_index]:
        tokens = ["General"] if "@" in sections[0] else sections[0]
        text = _format_magnitude(abs(number), tokens)
        return f"-{text}" if number < 0 and text != _format_magnitude(0, tokens) else text
    return _format_magnitude(abs(number), sections[section_index])


def _format_magnitude(number: float, tokens: Sequence[str]) -> str:
    number *= 100 ** tokens.count("%")
    patterns = [token for token in tokens if _DIGIT_PATTERN_START.match(token)]
    if "/" in tokens:
        raise _UnknownFormatError
    groups = iter(_format_digit_groups(number, patterns))

    def format_token(token: str) -> str:
        if token.lower() == "general":
            # The General format displays about ten significant digits of a non-integer.
            return _format_unstyled(
                float(f"{number:.10g}") if number % 1 and number < 1e9 else number
            )
        return next(groups) if token in patterns else _parse_literal(token)

    return "".join(map(format_token, tokens))


def _format_digit_groups(number: float, patterns: Sequence[str]) -> list[str]:
    """Return the digits for each pattern. Several patterns split one number, as in a postcode."""
    if len(patterns) < 2:
        return [_format_digits(number, pattern) for pattern in patterns]
    if "".join(patterns).strip("0#"):
        raise _UnknownFormatError
    digits = _format_digits(number, "".join(patterns))
    groups = []
    for pattern in reversed(patterns[1:]):
        groups.append(digits[-len(pattern) :])
        digits = digits[: -len(pattern)]
    return [digits, *reversed(groups)]


def _format_digits(number: float, pattern: str) -> str:
    if "/" in pattern:
        return _format_fraction(number, pattern)
    if re.fullmatch(r"0\.0+E\+00", pattern):
        precision = len(pattern) - len("0.E+00")
        rounded = Context(precision + 1, ROUND_HALF_UP).create_decimal(f"{number:.15g}")
        return f"{float(rounded):.{precision}E}"
    match = _DECIMAL.fullmatch(pattern)
    if not match or match[1].endswith(","):
        raise _UnknownFormatError
    integer_pattern, decimal_pattern, scaling_commas = match.groups("")
    # Excel stores 15 significant digits and rounds half up.
    exact = Decimal(f"{number:.15g}").scaleb(-3 * len(scaling_commas))
    rounded = exact.quantize(Decimal(1).scaleb(-len(decimal_pattern)), context=_ROUNDING)
    integer_digits, _, decimal_digits = f"{rounded:f}".partition(".")
    integer_digits = integer_digits.lstrip("0").zfill(integer_pattern.count("0"))
    if "," in integer_pattern:
        integer_digits = re.sub(r"\B(?=(?:\d{3})+$)", ",", integer_digits)
    decimal_digits = decimal_digits.rstrip("0").ljust(decimal_pattern.count("0"), "0")
    return f"{integer_digits}.{decimal_digits}" if decimal_digits else integer_digits


def _format_fraction(number: float, pattern: str) -> str:
    numerator_pattern, _, denominator_pattern = pattern.partition("/")
    if denominator_pattern.isdecimal():
        denominator = int(denominator_pattern)
    else:
        denominator = (
            Fraction(number).limit_denominator(10 ** len(denominator_pattern) - 1).denominator
        )
    numerator = round(number * denominator)
    # Spreadsheet programs approximate an inexact fraction differently.
    if abs(number * denominator - numerator) > 1e-6:
        raise _UnknownFormatError
    integer_part, remainder = (
        divmod(numerator, denominator) if " " in numerator_pattern else (0, numerator)
    )
    return (
        f"{integer_part or ''} {remainder}/{denominator}".strip()
        if remainder
        else str(integer_part)
    )


def _to_datetime(serial: float, epoch: datetime) -> datetime | None:
    """Convert a serial date. Return None if it is out of range, where Excel displays ####."""
    if not 0 <= serial < (datetime.max - epoch).days:
        return None
    date_time = from_excel(serial, epoch)
    return date_time if isinstance(date_time, datetime) else datetime.combine(epoch, date_time)


def _format_date(serial: float, tokens: Sequence[str], epoch: datetime) -> str:
    names = _get_field_names(tokens)
    precision = max((len(name) - 1 for name in names if name.startswith(".0")), default=0)
    seconds = round(serial * _SECONDS_PER_DAY, precision)
    date_time = _to_datetime(seconds / _SECONDS_PER_DAY, epoch)
    has_era = any(name[0] in "ge" for name in names)
    if not date_time or (has_era and _OTHER_LOCALE.search("".join(tokens))):
        raise _UnknownFormatError
    if serial < 1 and any(name[0] in "ymdge" for name in names):
        raise _UnknownFormatError
    fields = _get_date_fields(date_time, "am/pm" in names)
    fields |= {"[h]": int(seconds // 3600), "[m]": int(seconds // 60), "[s]": int(seconds)}
    fields |= {f"[{2 * unit}]": f"{fields[f'[{unit}]']:02}" for unit in "hms"} | {".": "."}
    return "".join(
        str(fields[name]) if name in fields else _parse_literal(token)
        for name, token in zip(names, tokens, strict=True)
    )


def _get_field_names(tokens: Sequence[str]) -> list[str]:
    """Lowercase `tokens`, and replace `m` with `n` (minutes) after hours or before seconds."""
    names = [token.lower() for token in tokens]
    units = [(index, name.lstrip("[")[:1]) for index, name in enumerate(names)]
    units = [(-1, ""), *(unit for unit in units if unit[1] in tuple("ymdhs")), (-1, "")]
    for (_, previous_unit), (index, _), (_, next_unit) in zip(
        units, units[1:], units[2:], strict=False
    ):
        if names[index] in ("m", "mm") and (previous_unit == "h" or next_unit == "s"):
            names[index] = names[index].replace("m", "n")
    return names


def _get_date_fields(date_time: datetime, is_12_hour: bool) -> dict[str, str | int]:
    """Return the value of every date field, keyed by its lowercase format token."""
    era_start, era_initial, era = next(
        (era for era in _JAPANESE_ERAS if date_time >= era[0]), _JAPANESE_ERAS[-1]
    )
    weekday = "月火水木金土日"[date_time.weekday()]
    numeric_fields = {
        "m": date_time.month,
        "d": date_time.day,
        "h": (date_time.hour - 1) % 12 + 1 if is_12_hour else date_time.hour,
        "n": date_time.minute,
        "s": date_time.second,
        "e": date_time.year - era_start.year + 1,
    }
    directives = {"yy": "%y", "mmm": "%b", "mmmm": "%B", "ddd": "%a", "dddd": "%A", "am/pm": "%p"}
    return {
        **numeric_fields,
        **{2 * name: f"{value:02}" for name, value in numeric_fields.items()},
        **{name: date_time.strftime(directive) for name, directive in directives.items()},
        **{
            f".{'0' * precision}": f".{date_time.microsecond:06}"[: precision + 1]
            for precision in (1, 2, 3)
        },
        "yyyy": date_time.year,
        "g": era_initial,
        "gg": era[0],
        "ggg": era,
        "aaa": weekday,
        "aaaa": f"{weekday}曜日",
    }
