"""Describes a block board's goal as text: briefly for the caption, or in full for the help."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from puzzle.core.grid import EMPTY
from puzzle.core.markup import to_plain_text
from puzzle.kinds.blocks.rules import BlockRules
from puzzle.messages import Translator

# Above these limits, a brief description gives a count instead of a list.
_MAX_LISTED_RECTANGLES = 2
_MAX_LISTED_PIECES = 3


class Rectangle(NamedTuple):
    rows: range
    columns: range


def get_goal_cells(rules: BlockRules) -> dict[int, list[tuple[int, int]]]:
    """Return each piece's goal cells as (row, column). The key EMPTY has the cells to vacate."""
    cells_by_piece: dict[int, list[tuple[int, int]]] = {}
    for cell, piece in rules.goal.items():
        cells_by_piece.setdefault(piece, []).append(divmod(cell, rules.width))
    return cells_by_piece


def format_piece_name(labels: Mapping[int, str], piece: int, translate: Translator) -> str:
    if label := to_plain_text(labels.get(piece, "")):
        return translate("piece.labelled", label=label)
    return translate("piece.numbered", number=piece)


def partition_into_rectangles(cells: Collection[tuple[int, int]]) -> list[Rectangle]:
    """Return disjoint rectangles that cover exactly `cells`, grown greedily right and then down."""
    remaining_cells = set(cells)
    rectangles = []
    for top, left in sorted(cells):
        if (top, left) not in remaining_cells:
            continue
        right = left + 1
        while (top, right) in remaining_cells:
            right += 1
        columns = range(left, right)
        bottom = top
        while remaining_cells >= (row_cells := {(bottom, column) for column in columns}):
            remaining_cells -= row_cells
            bottom += 1
        rectangles.append(Rectangle(range(top, bottom), columns))
    return rectangles


def describe_cells(
    cells: Collection[tuple[int, int]], translate: Translator, is_brief: bool
) -> str:
    """List `cells` as rectangles. If `is_brief`, replace a long list by a count and bounds."""
    rectangles = partition_into_rectangles(cells)
    if not is_brief or len(rectangles) <= _MAX_LISTED_RECTANGLES:
        areas = (_describe_rectangle(rectangle, translate) for rectangle in rectangles)
        return translate("goal.and").join(areas)
    rows, columns = zip(*cells, strict=True)
    bounds = Rectangle(range(min(rows), max(rows) + 1), range(min(columns), max(columns) + 1))
    return translate("goal.cells", count=len(cells), area=_describe_rectangle(bounds, translate))


def describe_goal(
    rules: BlockRules, labels: Mapping[int, str], translate: Translator, is_brief: bool
) -> str:
    cells_by_piece = get_goal_cells(rules)
    clauses = []
    piece_count = len(cells_by_piece.keys() - {EMPTY})
    should_list_pieces = not is_brief or piece_count <= _MAX_LISTED_PIECES
    if not should_list_pieces:
        clauses.append(translate("goal.pieces", count=piece_count))
    for piece, cells in cells_by_piece.items():
        location = describe_cells(cells, translate, is_brief)
        if piece == EMPTY:
            clauses.append(translate("goal.clear", where=location))
        elif should_list_pieces:
            name = format_piece_name(labels, piece, translate)
            clauses.append(translate("goal.cover", name=name, where=location))
    return translate("goal.sentences", goals=translate("goal.also").join(clauses))


def _describe_rectangle(rectangle: Rectangle, translate: Translator) -> str:
    return translate(
        "goal.area",
        rows=_describe_range("rows", rectangle.rows, translate),
        columns=_describe_range("columns", rectangle.columns, translate),
    )


def _describe_range(axis: str, indices: range, translate: Translator) -> str:
    return translate(f"goal.{axis}", count=len(indices), first=indices.start + 1, last=indices.stop)
