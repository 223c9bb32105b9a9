"""The board designer's state, and the effect of each tool. Mouse, touch and keyboard share it."""

from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise
from math import dist
from typing import Literal, NamedTuple, get_args

from puzzle.core.grid import EMPTY
from puzzle.kinds.blocks.rules import WALL
from puzzle.kinds.blocks.sketch import Cell, Sketch, get_offset, shift_cells

type Tool = Literal["draw", "shape", "move", "goal", "wall", "erase"]
TOOLS: tuple[Tool, ...] = get_args(Tool.__value__)


class Design(NamedTuple):
    sketch: Sketch
    tool: Tool = "draw"
    selected: int = EMPTY
    outcome: str = ""  # the last gesture's result; its message key is `design.announce.<outcome>`
    outcome_piece: int = EMPTY  # the piece that `outcome` refers to

    def with_sketch(self, sketch: Sketch) -> Design:
        """Return this state with `sketch` replaced after an external change, such as Undo."""
        selected = self.selected if self.selected in sketch.pieces else EMPTY
        return self._replace(sketch=sketch, selected=selected)

    def with_tool(self, tool: Tool) -> Design:
        """Switch to `tool`. Only "draw" and "shape" keep the selected piece."""
        return Design(self.sketch, tool, self.selected if tool in ("draw", "shape") else EMPTY)

    def select_piece(self, piece: int) -> Design:
        return Design(self.sketch, self.tool, piece, "selected" if piece else "deselected", piece)

    def apply_tap(self, cell: Cell) -> Design:
        """Apply the current tool to `cell`. By default, a tap is a stroke of one cell."""
        sketch = self.sketch
        selected = self.selected
        piece = self.sketch.get_piece_at(cell)
        match self.tool:
            case "goal" if selected:
                goals = (
                    shift_cells(sketch.get_cells(selected), offset)
                    for offset in self._get_offsets_to(cell)
                )
                candidates = (sketch.with_goal(selected, goal) for goal in goals)
                return self._apply_edit("aimed", selected, *candidates)
            case "goal" if not piece and sketch.goal.get(cell):
                return self.select_piece(sketch.goal[cell])
            case "shape" if selected and piece == selected:
                remaining_cells = [
                    piece_cell for piece_cell in sketch.get_cells(selected) if piece_cell != cell
                ]
                return self._apply_edit(
                    "reshaped" if remaining_cells else "erased",
                    selected,
                    sketch.with_cells(selected, remaining_cells),
                )
            case "draw" | "shape" | "move" | "goal" if piece:
                return self.select_piece(EMPTY if piece == selected else piece)
            case "move" if selected:
                return self._apply_edit(
                    "moved",
                    selected,
                    *(
                        sketch.with_piece_moved(selected, offset)
                        for offset in self._get_offsets_to(cell)
                    ),
                )
            case "move" | "goal":
                return self._reject_edit("no_piece")
        return self.apply_stroke([cell])

    def apply_stroke(self, path: Sequence[Cell]) -> Design:
        """Apply a drag through the cells of `path`.

        While a drag continues, call this on the state from before the drag with the longer `path`.
        """
        sketch = self.sketch
        piece = self.sketch.get_piece_at(path[0])
        cells = get_stroke_cells(path)
        match self.tool:
            case "erase":
                return self.erase_cells(cells)
            case "wall":
                walls = set(sketch.get_cells(WALL))
                if path[0] in walls:
                    return self._apply_edit("wall_removed", EMPTY, sketch.with_walls(walls - cells))
                return self._apply_edit(
                    "wall_added", EMPTY, self._get_if_changed(sketch.with_walls(walls | cells))
                )
            case "goal":
                return self._drag_goal(path)
            case "draw" | "move" if piece:
                return self._drag_cells(
                    "moved",
                    piece,
                    sketch.get_cells(piece),
                    path,
                    lambda offset: sketch.with_piece_moved(piece, offset),
                )
            case "move":
                return self._reject_edit("no_piece")
        extended_piece = (piece or self.selected) if self.tool == "shape" else EMPTY
        number = extended_piece or sketch.next_piece_number
        drawn_sketch = sketch.with_cells(number, cells.union(sketch.get_cells(number)))
        return self._apply_edit(
            "reshaped" if extended_piece else "drawn", number, self._get_if_changed(drawn_sketch)
        )

    def erase_cells(self, cells: Iterable[Cell]) -> Design:
        erased_sketch = self._get_if_changed(self.sketch.without_contents(set(cells)))
        return (
            self._apply_edit("erased", EMPTY, erased_sketch)
            if erased_sketch
            else self._reject_edit("nothing_there")
        )

    def remove_goal(self) -> Design:
        return self._apply_edit("unaimed", self.selected, self.sketch.without_goal(self.selected))

    def _drag_goal(self, path: Sequence[Cell]) -> Design:
        """Drag a goal. Goals are drawn on top, so they have priority over unselected pieces."""
        sketch = self.sketch
        board_piece = self.sketch.get_piece_at(path[0])
        goal_piece = sketch.goal.get(path[0], EMPTY)
        piece = (
            board_piece
            if board_piece and board_piece == self.selected
            else goal_piece or board_piece
        )
        if not piece:
            return self._reject_edit("no_piece")
        goal_cells = (
            sketch.get_goal_cells(piece) if piece == goal_piece else sketch.get_cells(piece)
        )
        return self._drag_cells(
            "aimed",
            piece,
            goal_cells,
            path,
            lambda offset: sketch.with_goal(piece, shift_cells(goal_cells, offset)),
        )

    def _drag_cells(
        self,
        outcome: str,
        piece: int,
        cells: Sequence[Cell],
        path: Sequence[Cell],
        create_candidate: Callable[[Cell], Sketch | None],
    ) -> Design:
        """Drag `cells` to the last cell of `path` for which `create_candidate` returns a sketch.

        `create_candidate` receives the offset from `path[0]`. A one-cell `path` selects `piece`.
        """
        offsets = (
            self.sketch.clamp_offset(cells, get_offset(path[0], cell)) for cell in path[:0:-1]
        )
        result = next(filter(None, map(create_candidate, offsets)), None)
        return self._apply_edit(outcome, piece, result) if path[1:] else self.select_piece(piece)

    def _get_offsets_to(self, cell: Cell) -> list[Cell]:
        """Return the offsets that move the selected piece onto `cell`, shortest first."""
        offsets = (
            get_offset(piece_cell, cell) for piece_cell in self.sketch.get_cells(self.selected)
        )
        return sorted(offsets, key=lambda offset: dist(offset, (0, 0)))

    def _get_if_changed(self, sketch: Sketch) -> Sketch | None:
        """Return `sketch`, or None if it equals the current sketch."""
        return None if sketch == self.sketch else sketch

    def _apply_edit(self, outcome: str, piece: int, *candidates: Sketch | None) -> Design:
        """Apply the first of `candidates` that is not None, or report "no_room".

        The tools "draw" and "shape" then select `piece`. The other tools clear the selection.
        """
        sketch = next(filter(None, candidates), None)
        if not sketch:
            return self._reject_edit("no_room")
        selected = piece if self.tool in ("draw", "shape") else EMPTY
        return Design(sketch, self.tool, selected, outcome, piece).with_sketch(sketch)

    def _reject_edit(self, reason: str) -> Design:
        return self._replace(outcome=reason, outcome_piece=EMPTY)


def get_stroke_cells(path: Sequence[Cell]) -> set[Cell]:
    """Return the cells along `path`, or a filled rectangle if its first step is diagonal."""
    is_diagonal = len(path) > 1 and all(get_offset(path[0], path[1]))
    segments = [(path[0], path[-1])] if is_diagonal else pairwise((path[0], *path))
    return {
        (row, column)
        for (start_row, start_column), (end_row, end_column) in segments
        for row in range(min(start_row, end_row), max(start_row, end_row) + 1)
        for column in range(min(start_column, end_column), max(start_column, end_column) + 1)
    }


def find_missing_requirement(sketch: Sketch) -> str:
    """Return why `sketch` cannot be solved yet, as a `design.solver_status.` key suffix, or ""."""
    if not sketch.pieces:
        return "no_pieces"
    if not sketch.goal:
        return "no_goal"
    is_solved = all(
        sketch.contents.get(cell, EMPTY) == piece for cell, piece in sketch.goal.items()
    )
    return "solved_already" if is_solved else ""
