"""Reads text that needs no library: lists, puzzle text, source code, CSV and Quizlet's export."""

from puzzle.core.tasks import Task, map_in_steps
from puzzle.formats.files.readers import CODE_SUFFIXES, InputFile
from puzzle.formats.lists import Source, delimited
from puzzle.formats.lists.cells import join_cell_rows, write_cell_row


def read_sources(file: InputFile) -> Task[list[Source]]:
    if file.suffix in CODE_SUFFIXES or not file.text.strip():
        return [Source(file.stem, file.text, shape="code")]
    if rows := _split_quizlet_cards(file.text):
        return [Source(file.stem, (yield from _format_rows(rows)), has_original_lines=False)]
    if file.suffix in (".csv", ".tsv"):
        rows = delimited.read_rows(file.text, "\t" if file.suffix == ".tsv" else ",")
        return [Source(file.stem, (yield from _format_rows(rows)))]
    return [Source(file.stem, file.text)]


def _format_rows(rows: list[list[str]]) -> Task[str]:
    return join_cell_rows((yield from map_in_steps(write_cell_row, rows)))


def _split_quizlet_cards(text: str) -> list[list[str]]:
    """Return the cards of a one-line export that ends each card with a semicolon, or else [].

    Quizlet's default export has one card on each line, and so is already a table.
    """
    line = text.strip()
    if "\n" in line or not line.endswith(";"):
        return []
    delimiter = "\t" if "\t" in line else ","
    cards = [card.split(delimiter) for card in line.removesuffix(";").split(";")]
    return cards if len(cards) > 1 and all(len(card) == 2 for card in cards) else []
