"""An immutable block board under edit. An edit returns a new sketch, or None if it does not fit."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from itertools import count

from puzzle.core.grid import EMPTY, Grid
from puzzle.kinds.blocks.rules import WALL, WILDCARD
from puzzle.kinds.blocks.spec import Blocks

type Cell = tuple[int, int]  # row and column
type CellMap = Mapping[Cell, int]


def get_offset(origin: Cell, target: Cell) -> Cell:
    return target[0] - origin[0], target[1] - origin[1]


def shift_cells(cells: Iterable[Cell], offset: Cell) -> list[Cell]:
    return [(row + offset[0], column + offset[1]) for row, column in cells]


def _to_cell_map(grid: Grid, default: int) -> CellMap:
    return {
        (y, x): value
        for y, row in enumerate(grid)
        for x, value in enumerate(row)
        if value != default
    }


def _find_cells(cell_map: CellMap, number: int) -> list[Cell]:
    return sorted(cell for cell, value in cell_map.items() if value == number)


def _exclude_values(cell_map: CellMap, *numbers: int) -> dict[Cell, int]:
    return {cell: number for cell, number in cell_map.items() if number not in numbers}


@dataclass(frozen=True)
class Sketch:
    height: int = 5
    width: int = 4
    contents: CellMap = field(default_factory=dict)  # pieces and walls
    goal: CellMap = field(default_factory=dict)
    labels: Mapping[int, str] = field(default_factory=dict)

    @classmethod
    def from_board(cls, board: Blocks) -> Sketch:
        contents = _to_cell_map(board.rows, EMPTY)
        goal = _to_cell_map(board.goal, WILDCARD)
        return cls(len(board.rows), len(board.rows[0]), contents, goal, board.labels)

    def to_board(self, rails: bool = False) -> Blocks:
        def build_grid(cell_map: CellMap, default: int) -> Grid:
            columns = range(self.width)
            return tuple(
                tuple(cell_map.get((y, x), default) for x in columns) for y in range(self.height)
            )

        rows = build_grid(self.contents, EMPTY)
        goal = build_grid(self.goal, WILDCARD)
        return Blocks(rails=rails, rows=rows, goal=goal, labels=self.labels)

    @property
    def pieces(self) -> set[int]:
        return set(self.contents.values()) - {WALL}

    @property
    def next_piece_number(self) -> int:
        used_numbers = self.pieces
        return next(number for number in count(1) if number not in used_numbers)

    def contains_cell(self, cell: Cell) -> bool:
        """Return True if `cell` is inside the board."""
        return 0 <= cell[0] < self.height and 0 <= cell[1] < self.width

    def get_piece_at(self, cell: Cell) -> int:
        """Return the number of the piece in `cell`, or EMPTY for an empty cell or a wall."""
        return max(self.contents.get(cell, EMPTY), EMPTY)

    def get_cells(self, piece: int) -> list[Cell]:
        return _find_cells(self.contents, piece)

    def get_goal_cells(self, piece: int) -> list[Cell]:
        """Return the cells that the goal assigns to `piece`."""
        return _find_cells(self.goal, piece)

    def with_cells(self, piece: int, cells: Collection[Cell]) -> Sketch:
        """Return a sketch in which `piece` occupies the free cells among `cells`.

        A goal that matches the piece's shape is reshaped too. A piece with no cells is removed.
        """
        contents = _exclude_values(self.contents, piece)
        contents |= {
            cell: piece for cell in cells if self.contains_cell(cell) and cell not in contents
        }
        old_cells = self.get_cells(piece)
        goal_cells = self.get_goal_cells(piece)
        new_cells = _find_cells(contents, piece)
        reshaped = replace(self, contents=contents)
        if not new_cells:
            return reshaped.with_label(piece, "").without_goal(piece)
        # A goal from puzzle text may cover only part of the piece. Leave such a goal unchanged.
        if not goal_cells:
            return reshaped
        offset = get_offset(old_cells[0], goal_cells[0])
        if shift_cells(old_cells, offset) != goal_cells:
            return reshaped
        new_goal_cells = shift_cells(new_cells, offset)
        clamped_goal_cells = shift_cells(
            new_goal_cells, reshaped.clamp_offset(new_goal_cells, (0, 0))
        )
        return reshaped.with_goal(piece, clamped_goal_cells) or reshaped.without_goal(piece)

    def clamp_offset(self, cells: Collection[Cell], offset: Cell) -> Cell:
        """Return the offset nearest to `offset` that keeps `cells` inside the board."""
        rows, columns = zip(*cells, strict=True)
        down = max(-min(rows), min(offset[0], self.height - 1 - max(rows)))
        right = max(-min(columns), min(offset[1], self.width - 1 - max(columns)))
        return down, right

    def with_piece_moved(self, piece: int, offset: Cell) -> Sketch | None:
        """Move `piece` by `offset`, and move the pieces that it overlaps in the opposite direction.

        Return None if any of them would leave the board, or overlap a wall or another piece.
        """
        old_cells = self.get_cells(piece)
        new_cells = shift_cells(old_cells, offset)
        displaced_pieces = {self.get_piece_at(cell) for cell in new_cells} - {EMPTY, piece}
        # If the piece overlaps its old cells, the displaced pieces move back by its length.
        overlap_count = len(set(old_cells).intersection(new_cells))
        entered_count = len(new_cells) - overlap_count
        offset_multiple = 1 + overlap_count // max(entered_count, 1)
        reverse_offset = -offset[0] * offset_multiple, -offset[1] * offset_multiple
        contents = _exclude_values(self.contents, piece, *displaced_pieces)
        displaced_cells = (
            (other, shift_cells(self.get_cells(other), reverse_offset))
            for other in displaced_pieces
        )
        for number, cells in ((piece, new_cells), *displaced_cells):
            if not all(self.contains_cell(cell) and cell not in contents for cell in cells):
                return None
            contents |= dict.fromkeys(cells, number)
        return replace(self, contents=contents)

    def with_goal(self, piece: int, cells: Collection[Cell]) -> Sketch | None:
        """Set the goal of `piece` to `cells`.

        Return None if a cell is outside the board, is a wall, or is in another piece's goal.
        """
        goal = _exclude_values(self.goal, piece)
        if all(
            self.contains_cell(cell) and self.contents.get(cell) != WALL and not goal.get(cell)
            for cell in cells
        ):
            return replace(self, goal=goal | dict.fromkeys(cells, piece))
        return None

    def without_goal(self, piece: int) -> Sketch:
        return replace(self, goal=_exclude_values(self.goal, piece))

    def with_walls(self, cells: Iterable[Cell]) -> Sketch:
        """Replace all walls with `cells`, skipping those that hold a piece or a goal."""
        contents = _exclude_values(self.contents, WALL)
        free_cells = (
            cell
            for cell in cells
            if self.contains_cell(cell) and cell not in contents and cell not in self.goal
        )
        return replace(self, contents=contents | dict.fromkeys(free_cells, WALL))

    def without_contents(self, cells: Collection[Cell]) -> Sketch:
        """Remove the walls and pieces in `cells`. Where a cell has no piece, remove its goal."""
        sketch = self.with_walls(set(self.get_cells(WALL)).difference(cells))
        for cell in cells:
            if piece := self.get_piece_at(cell):
                sketch = sketch.with_cells(piece, ())
            elif cell in self.goal:
                sketch = sketch.without_goal(self.goal[cell])
        return sketch

    def with_label(self, piece: int, label: str) -> Sketch:
        labels = {**self.labels, piece: label.strip()}
        return replace(self, labels={number: text for number, text in labels.items() if text})

    def with_size(self, height: int, width: int) -> Sketch:
        """Resize the board and crop its pieces. A goal outside it is moved inside or removed."""
        sketch = replace(self, height=height, width=width)
        empty_goals = {
            cell: EMPTY for cell in self.get_goal_cells(EMPTY) if sketch.contains_cell(cell)
        }
        sketch = replace(sketch, goal=_exclude_values(self.goal, EMPTY) | empty_goals)
        for piece in sorted(self.pieces):
            sketch = sketch.with_cells(piece, self.get_cells(piece))
            if not all(map(sketch.contains_cell, sketch.get_goal_cells(piece))):
                sketch = sketch.without_goal(piece)
        return sketch.with_walls(self.get_cells(WALL))
