"""The solver's board representation, in which a tile's id is the index of its goal cell."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from puzzle.core.grid import DIRECTIONS, EMPTY
from puzzle.core.rules import State
from puzzle.kinds.tiles.rules import TileRules

LETTERS = "UDLR"


class Dimensions(NamedTuple):
    height: int
    width: int

    @property
    def cell_count(self) -> int:
        return self.height * self.width

    def to_canonical(self) -> Dimensions:
        """Return these dimensions ordered so that `height >= width`."""
        return Dimensions(max(self), min(self))

    def get_distance(self, first_cell: int, second_cell: int) -> int:
        """Return the Manhattan distance between `first_cell` and `second_cell`."""
        width = self.width
        return abs(first_cell // width - second_cell // width) + abs(
            first_cell % width - second_cell % width
        )

    def get_transposed_cells(self) -> list[int]:
        """Return the cell indices in column-major order."""
        return [
            cell
            for column in range(self.width)
            for cell in range(column, self.cell_count, self.width)
        ]


@cache
def get_move_sources(shape: Dimensions, gap: int) -> dict[str, int]:
    """Map each legal move to the cell whose tile it slides into the cell `gap`."""
    row, column = divmod(gap, shape.width)
    return {
        letter: gap - down * shape.width - right
        for letter, (down, right) in DIRECTIONS.items()
        if 0 <= row - down < shape.height and 0 <= column - right < shape.width
    }


@cache
def get_swap_table(first: int, second: int) -> bytes:
    """Return a `bytes.translate` table that swaps the tile ids `first` and `second`."""
    return bytes.maketrans(bytes((first, second)), bytes((second, first)))


class Board(NamedTuple):
    shape: Dimensions
    tiles: Sequence[int]  # the goal cell of each cell's tile; the gap counts as a tile
    gap_goal: int
    move_names: str = LETTERS  # the names of U, D, L and R on the original board

    @classmethod
    def from_state(cls, rules: TileRules, state: State) -> Board:
        goal_cells = {tile: cell for cell, tile in enumerate(rules.goal)}
        return cls(
            Dimensions(rules.height, rules.width),
            [goal_cells[tile] for tile in state],
            goal_cells[EMPTY],
        )

    @property
    def gap(self) -> int:
        return self.tiles.index(self.gap_goal)

    def to_original_moves(self, path: str) -> str:
        """Convert `path` from this board's orientation to that of the original board."""
        return path.translate(str.maketrans(LETTERS, self.move_names))

    def apply_moves(self, path: str) -> Board:
        tiles = list(self.tiles)
        gap = self.gap
        for letter in path:
            cell = get_move_sources(self.shape, gap)[letter]
            tiles[gap], tiles[cell] = tiles[cell], tiles[gap]
            gap = cell
        return self._replace(tiles=tiles)

    def to_canonical(self) -> Board:
        """Return the board reflected and transposed into the canonical orientation.

        It has `height >= width`, and the gap's goal cell as near the bottom right as possible.
        """
        board = self
        height, width = self.shape
        row, column = divmod(self.gap_goal, width)
        rows_below = height - 1 - row
        columns_to_right = width - 1 - column
        if row < rows_below or column < columns_to_right:
            board = board._reflect_axes(row < rows_below, column < columns_to_right)
        if (height, min(column, columns_to_right)) < (width, min(row, rows_below)):
            board = board._remap_cells(
                Dimensions(width, height), self.shape.get_transposed_cells(), move_names="LRUD"
            )
        return board

    def without_top_row(self) -> Board:
        """Return the board of the remaining rows. The top row must be solved."""
        height, width = self.shape
        return self._remap_cells(
            Dimensions(height - 1, width), range(width, height * width), LETTERS
        )

    def with_gap_goal_last(self) -> tuple[Board, str]:
        """Return this board relabeled for a goal with the gap in the last cell.

        Also return the moves that lead from that goal to the original goal.
        """
        row, column = divmod(self.gap_goal, self.shape.width)
        down = self.shape.height - 1 - row
        right = self.shape.width - 1 - column
        goal = self._replace(tiles=range(self.shape.cell_count)).apply_moves(
            "U" * down + "L" * right
        )
        goal_cells = {tile: cell for cell, tile in enumerate(goal.tiles)}
        relabeled_board = self._replace(
            tiles=[goal_cells[tile] for tile in self.tiles], gap_goal=goal.gap
        )
        return relabeled_board, "R" * right + "D" * down

    def _reflect_axes(self, top_to_bottom: bool, left_to_right: bool) -> Board:
        row_step = -1 if top_to_bottom else 1
        column_step = -1 if left_to_right else 1
        row_starts = range(0, self.shape.cell_count, self.shape.width)[::row_step]
        columns = range(self.shape.width)[::column_step]
        cells = [start + column for start in row_starts for column in columns]
        return self._remap_cells(self.shape, cells, "UD"[::row_step] + "LR"[::column_step])

    def _remap_cells(self, shape: Dimensions, cells: Sequence[int], move_names: str) -> Board:
        """Return a board of `shape` that consists of `cells`, renumbered in the given order."""
        new_indices = {old_cell: new_cell for new_cell, old_cell in enumerate(cells)}
        tiles = [new_indices[self.tiles[cell]] for cell in cells]
        return Board(shape, tiles, new_indices[self.gap_goal], self.to_original_moves(move_names))
