"""Options that several commands share: integer ranges, the input file and the import flags.

Where the editor would prompt the user, a command prints the flag that selects each answer.
"""

import codecs
from argparse import SUPPRESS, ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import get_args

from puzzle.core.document import Document
from puzzle.errors import PuzzleError
from puzzle.formats import files, lists
from puzzle.formats.file_title import get_default_title
from puzzle.formats.files import loader
from puzzle.formats.lists.models import CHOOSABLE_ROLES, ContinuationMode, InputShape, LineRole
from puzzle.site.puzzle_files import (
    BadFileError,
    get_english_translator,
    open_sources,
    require_document,
)

# Maps a flag to the `Choices` field that it sets, the field's value, and the help text.
_SWITCHES = {
    "--reverse": ("descending", True, "sort from the greatest to the least"),
    "--keep-order": ("keep_order", True, "keep the rows as they are, whatever their years"),
    "--keep-numbering": ("keep_numbering", True, "keep numbers and bullets in the items"),
    "--keep-years": ("years_as_notes", False, "keep years in the items"),
    "--hide-years": ("years_as_notes", True, "move years to notes, even if they may be amounts"),
    "--cut-slashes": ("cut_slashes", True, "split a single line at every slash"),
    "--keep-slashes": ("cut_slashes", False, "keep a slash with no spaces inside its item"),
    "--no-ties": ("tie_years", False, "do not tie equal years"),
}
_BOOLEAN_VALUES = {"yes": True, "true": True, "on": True, "no": False, "false": False, "off": False}


@contextmanager
def report_errors_for(source: object) -> Iterator[None]:
    """Convert a PuzzleError raised in the block to a BadFileError prefixed with `source`."""
    try:
        yield
    except PuzzleError as error:
        raise BadFileError(f"{source}: {get_english_translator().format_error(error)}") from error


def create_integer_parser(minimum: int, maximum: int) -> Callable[[str], int]:
    """Return an argparse `type` that accepts integers from `minimum` to `maximum` inclusive."""

    def parse_integer(argument: str) -> int:
        if not argument.isdecimal() or not minimum <= int(argument) <= maximum:
            raise ArgumentTypeError(f"must be a whole number from {minimum} to {maximum}")
        return int(argument)

    return parse_integer


def _parse_header(argument: str) -> dict[str, int]:
    """Return the `Choices` fields for a `--header` value: a boolean, or a 1-based row number."""
    if argument.lower() in _BOOLEAN_VALUES or argument == "0":
        return {"header": _BOOLEAN_VALUES.get(argument.lower(), False)}
    if not argument.isdecimal():
        raise ArgumentTypeError("must be yes, no or the header's row number")
    return {"header_row": int(argument) - 1}


def _parse_roles(argument: str) -> list[tuple[int, LineRole]]:
    """Return the line numbers and role of a `--role` value such as `3,7=left-out`."""
    numbers, _, name = argument.partition("=")
    roles = {role.replace("_", "-"): role for role in CHOOSABLE_ROLES}
    if name not in roles or not all(map(str.isdecimal, numbers.split(","))):
        raise ArgumentTypeError(f"must be line numbers, = and one of {', '.join(roles)}")
    return [(int(number), roles[name]) for number in numbers.split(",")]


def _parse_encoding(argument: str) -> str:
    try:
        name = codecs.lookup(argument).name
    except LookupError:
        raise ArgumentTypeError(
            f"{argument} is unknown; try {', '.join(files.ENCODINGS)}"
        ) from None
    # Windows uses the name Shift_JIS for its superset, cp932.
    return "cp932" if name == "shift_jis" else name


def _find_column(argument: str, table: lists.Table | None, flag: str, path: Path) -> int:
    """Return the index of the column with the name or 1-based number `argument`.

    If `table` is None, the source is a list with one column. Raises BadFileError.
    """
    names = table.names if table else ("1",)
    header = table.rows[table.first_row - 1] if table and table.first_row else names
    for labels in (header, names, [str(index + 1) for index in range(len(names))]):
        folded = [name.casefold() for name in labels]
        if argument.casefold() in folded:
            return folded.index(argument.casefold())
    column_list = ", ".join(f"{index} ({name})" for index, name in enumerate(names, start=1))
    raise BadFileError(f"{path}: {flag} {argument}: no such column; choose from {column_list}")


def _import_source(source: lists.Source, options: Namespace) -> lists.ImportResult:
    switch_values = {
        field: getattr(options, field) for field, *_ in _SWITCHES.values() if field in options
    }
    choices = lists.Choices(
        shape=options.shape,
        strays=options.strays,
        roles=tuple(chain(*options.roles)),
        **options.header,
        **switch_values,
    )
    result = lists.read(source, choices)
    if options.column:
        arguments = options.column.split(",")
        item_column, *joined_columns = (
            _find_column(argument, result.table, "--column", options.file) for argument in arguments
        )
        choices = replace(choices, column=item_column, joined=tuple(joined_columns))
    if options.sort_by:
        column = _find_column(options.sort_by, result.table, "--sort-by", options.file)
        choices = replace(choices, sort_by=column)
    return lists.read(source, choices) if options.column or options.sort_by else result


def _get_offer_flag(offer: lists.Offer) -> str:
    """Return the flag that selects `offer`, or an empty string if there is none."""
    choices = offer.choices
    columns = ",".join(str(index + 1) for index in (choices.column or 0, *choices.joined))
    flags = {
        **dict.fromkeys(("header", "title"), "--header yes"),
        **dict.fromkeys(("column", "join"), f"--column {columns}"),
        **dict.fromkeys(("sort", "sort_numbers"), f"--sort-by {(choices.sort_by or 0) + 1}"),
        **{f"as_{shape}": f"--as {shape}" for shape in get_args(InputShape.__value__)},
        **{
            code: f"--{code.replace('_', '-')}"
            for code in ("keep_order", "keep_numbering", "cut_slashes", "keep_slashes")
        },
        **{f"strays_{mode}": f"--strays {mode}" for mode in get_args(ContinuationMode.__value__)},
        "keep_arrows": "--keep-numbering",
        "printed_order": "--keep-order",
        "item": "--header no",
        "years_back": "--keep-years",
        "years_hidden": "--hide-years",
        "untie": "--no-ties",
    }
    return flags.get(offer.code, "")


def _format_offers(offers: tuple[lists.Offer, ...]) -> str:
    labelled_flags = (
        (get_english_translator()(f"offer.{offer.code}", **offer.details), _get_offer_flag(offer))
        for offer in offers
    )
    return "; ".join(f"{label}: {flag}" for label, flag in labelled_flags if flag)


def _format_diagnostics(result: lists.ImportResult) -> Iterator[str]:
    for code, details in result.notices:
        message = get_english_translator()(f"notice.{code}", **details)
        yield f"{message} (--encoding)" if code in files.ENCODINGS else message
    for code, details, answers in result.doubts:
        prompt = get_english_translator()(f"ambiguity.{code}", **details)
        yield f"{prompt} Read as with {_get_offer_flag(answers[0])}. {_format_offers(answers[1:])}"
    if alternatives := _format_offers(result.offers):
        yield alternatives


def _import_file(options: Namespace) -> tuple[list[lists.Source], list[lists.ImportResult]]:
    sources = open_sources(
        options.file, options.encoding, "--encoding", as_code=options.shape == "code"
    )
    return sources, [_import_source(source, options) for source in sources]


def _accept_result(
    sources: list[lists.Source], result: lists.ImportResult, options: Namespace
) -> Document:
    """Return the document of `result` and record its warnings, or raise BadFileError."""
    document = require_document(options.file, sources, result, _format_offers(result.offers))
    options.warnings += [f"{options.file}: {message}" for message in _format_diagnostics(result)]
    return document


def load_document(options: Namespace) -> Document:
    """Return all of `options.file` as one titled document. Raises BadFileError."""
    sources, results = _import_file(options)
    default_title = get_default_title(options.file.name)
    return _accept_result(sources, loader.merge_results(sources, results, default_title), options)


def load_documents(options: Namespace) -> list[Document]:
    """Like `load_document`, but return one document per source above `limits.MAX_QUESTIONS`."""
    sources, results = _import_file(options)
    results = loader.merge_or_split_results(sources, results, get_default_title(options.file.name))
    return [_accept_result(sources, result, options) for result in results]


def add_import_arguments(parser: ArgumentParser) -> None:
    """Add the file argument and the import flags that `load_document` reads."""
    parser.add_argument("file", type=Path)
    parser.add_argument("--column", help="the items' column, by name or number; 1,2 joins two")
    parser.add_argument(
        "--sort-by", metavar="COLUMN", help="sort by a column; 1 for a list's numbers or years"
    )
    parser.add_argument(
        "--header",
        type=_parse_header,
        nargs="?",
        const={"header": True},
        default={},
        metavar="yes|no|ROW",
        help="whether the first row is a header, or which row is",
    )
    parser.add_argument(
        "--encoding", type=_parse_encoding, help=f"such as {', '.join(files.ENCODINGS)}"
    )
    parser.add_argument(
        "--as", dest="shape", choices=get_args(InputShape.__value__), help="what the lines are"
    )
    parser.add_argument(
        "--strays",
        choices=get_args(ContinuationMode.__value__),
        help="what lines with no number or bullet are",
    )
    parser.add_argument(
        "--role",
        dest="roles",
        type=_parse_roles,
        action="append",
        default=[],
        metavar="LINES=ROLE",
        help="what these lines are, such as 3,7=left-out",
    )
    for flag, (field, value, help_text) in _SWITCHES.items():
        parser.add_argument(
            flag, dest=field, action="store_const", const=value, default=SUPPRESS, help=help_text
        )
