"""The pool of boards for daily and generated puzzles. See docs/blocks.md.

Each line holds the par, `r` for rails or `-` for none, the rows, and the goal anchor of piece 1,
as in `5 - x122/3140/3056 6`. Piece numbers above 9 are written as letters.
"""

from dataclasses import replace

from puzzle.core.grid import EMPTY, Grid, flatten_grid, to_grid
from puzzle.kinds.blocks.rules import WALL, WILDCARD
from puzzle.kinds.blocks.spec import Blocks

BOARD_POOL_PATH = "tables/block-boards.txt"
TARGET_PIECE = 1
SYMMETRY_COUNT = 8

_SYMBOLS = "0123456789abcdefghijklmnopqrstuvwx"  # Index -1, which is WALL, gives "x".


def parse_board(line: str) -> Blocks:
    par, rails_flag, rows_text, goal_anchor = line.split()
    rows = tuple(
        tuple(WALL if symbol == _SYMBOLS[WALL] else _SYMBOLS.index(symbol) for symbol in row)
        for row in rows_text.split("/")
    )
    board = Blocks(rows=rows, rails=rails_flag == "r", par=int(par))
    goal_cells = board.create_deal().get_covered_cells(TARGET_PIECE, int(goal_anchor))
    goal = tuple(
        TARGET_PIECE if cell in goal_cells else WILDCARD for cell in range(len(flatten_grid(rows)))
    )
    return replace(board, goal=to_grid(goal, len(rows[0])))


def serialize_board(board: Blocks) -> str:
    rows_text = "/".join("".join(_SYMBOLS[cell] for cell in row) for row in board.rows)
    rules = board.create_deal()
    goal_anchor = min(rules.goal) - rules.get_covered_cells(TARGET_PIECE, 0)[0]
    return f"{board.par} {'r' if board.rails else '-'} {rows_text} {goal_anchor}"


def parse_par(line: str) -> int:
    return int(line.partition(" ")[0])


def apply_symmetry(board: Blocks, symmetry: int) -> Blocks:
    """Return `board` reflected or rotated, with its pieces renumbered in row-major order.

    The bits of `symmetry` select a left-right flip (1), a top-bottom flip (2) and a transpose (4).
    The target piece keeps its number.
    """

    def transform_grid(grid: Grid) -> Grid:
        if symmetry & 1:
            grid = tuple(row[::-1] for row in grid)
        if symmetry & 2:
            grid = grid[::-1]
        return tuple(zip(*grid, strict=True)) if symmetry & 4 else grid

    rows = transform_grid(board.rows)
    ordered_pieces = dict.fromkeys((WALL, EMPTY, TARGET_PIECE, *flatten_grid(rows)))
    new_numbers = {piece: number for number, piece in enumerate(ordered_pieces, start=WALL)}
    rows = tuple(tuple(new_numbers[cell] for cell in row) for row in rows)
    return replace(board, rows=rows, goal=transform_grid(board.goal))
