"""Sliding-block rules. A state lists the anchor of each piece, in order of piece number.

An anchor is the top left cell of a piece's bounding box. A move is a piece and its path: `1:UL`.
"""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from puzzle.core.grid import DIRECTIONS, EMPTY, Grid, flatten_grid, reverse_path
from puzzle.core.rules import Move, Rules, State
from puzzle.errors import IllegalMoveError, MalformedMoveError

WALL = -1
WILDCARD = -2  # a goal cell that may hold anything

_MOVE = re.compile(r"([0-9]{1,4}):([UDLR]+)")


class Shape(NamedTuple):
    cells: tuple[tuple[int, int], ...]  # (row, column) offsets from the anchor
    height: int
    width: int

    def get_directions(self, rails: bool) -> str:
        """Return the allowed move letters. With `rails`, non-square pieces move lengthwise."""
        if not rails or self.height == self.width:
            return "UDLR"
        return "LR" if self.width > self.height else "UD"


def parse_move(move: Move) -> tuple[int, str]:
    """Return the piece number and path of `move`. Raise MalformedMoveError if it is invalid."""
    match = _MOVE.fullmatch(move)
    if not match:
        raise MalformedMoveError(move)
    return int(match[1]), match[2]


def _find_pieces(rows: Grid) -> dict[int, tuple[Shape, int]]:
    """Map each piece number in `rows`, in ascending order, to its shape and anchor."""
    cells_by_piece: dict[int, list[tuple[int, int]]] = {}
    for row, numbers in enumerate(rows):
        for column, number in enumerate(numbers):
            if number > EMPTY:
                cells_by_piece.setdefault(number, []).append((row, column))
    pieces = {}
    for number, cells in sorted(cells_by_piece.items()):
        row_indices, column_indices = zip(*cells, strict=True)
        top = min(row_indices)
        left = min(column_indices)
        offsets = tuple((row - top, column - left) for row, column in cells)
        shape = Shape(offsets, max(row_indices) - top + 1, max(column_indices) - left + 1)
        pieces[number] = shape, top * len(rows[0]) + left
    return pieces


class BlockRules(Rules):
    def __init__(self, rows: Grid, goal: Grid, rails: bool) -> None:
        pieces = _find_pieces(rows)
        self.start = tuple(anchor for _, anchor in pieces.values())
        self.height = len(rows)
        self.width = len(rows[0])
        self.rails = rails
        self.shapes = {number: shape for number, (shape, _) in pieces.items()}
        self.walls = [cell for cell, number in enumerate(flatten_grid(rows)) if number == WALL]
        self.goal = {
            cell: number for cell, number in enumerate(flatten_grid(goal)) if number != WILDCARD
        }
        self._index_by_piece = {number: index for index, number in enumerate(pieces)}

    @property
    def pieces(self) -> Sequence[int]:
        return list(self.shapes)

    def get_position(self, state: State, piece: int) -> int:
        return state[self._index_by_piece[piece]]

    def get_covered_cells(self, piece: int, anchor: int) -> list[int]:
        return [anchor + down * self.width + right for down, right in self.shapes[piece].cells]

    def get_cell_contents(self, state: State) -> list[int]:
        """Return the piece number, WALL or EMPTY for each cell in `state`."""
        cells = [EMPTY] * (self.height * self.width)
        for cell in self.walls:
            cells[cell] = WALL
        for piece, anchor in zip(self.shapes, state, strict=True):
            for cell in self.get_covered_cells(piece, anchor):
                cells[cell] = piece
        return cells

    def get_next_anchor(
        self, cell_contents: Sequence[int], piece: int, anchor: int, letter: str
    ) -> int | None:
        """Return the anchor of `piece` after a step in direction `letter`, or None if blocked."""
        shape = self.shapes[piece]
        down, right = DIRECTIONS[letter]
        row = anchor // self.width + down
        column = anchor % self.width + right
        is_inside = (
            0 <= row <= self.height - shape.height and 0 <= column <= self.width - shape.width
        )
        if not is_inside or letter not in shape.get_directions(self.rails):
            return None
        target = row * self.width + column
        is_free = all(
            cell_contents[cell] in (EMPTY, piece) for cell in self.get_covered_cells(piece, target)
        )
        return target if is_free else None

    def get_legal_moves(self, state: State, piece: int) -> Mapping[int, Move]:
        cell_contents = self.get_cell_contents(state)
        origin = self.get_position(state, piece)
        moves_by_anchor = {origin: f"{piece}:"}
        queue = [origin]
        for anchor in queue:
            for letter in DIRECTIONS:
                target = self.get_next_anchor(cell_contents, piece, anchor, letter)
                if target is not None and target not in moves_by_anchor:
                    moves_by_anchor[target] = moves_by_anchor[anchor] + letter
                    queue.append(target)
        del moves_by_anchor[origin]
        return moves_by_anchor

    def get_route(self, state: State, move: Move) -> list[int]:
        """Return every anchor that `move` visits, including the first and the last."""
        piece, path = parse_move(move)
        if piece not in self.shapes:
            raise IllegalMoveError(move)
        cell_contents = self.get_cell_contents(state)
        anchors = [self.get_position(state, piece)]
        for letter in path:
            target = self.get_next_anchor(cell_contents, piece, anchors[-1], letter)
            if target is None:
                raise IllegalMoveError(move)
            anchors.append(target)
        return anchors

    def apply_move(self, state: State, move: Move) -> State:
        target = self.get_route(state, move)[-1]
        index = self._index_by_piece[self.get_moved_piece(state, move)]
        return (*state[:index], target, *state[index + 1 :])

    def reverse_move(self, move: Move) -> Move:
        piece, path = parse_move(move)
        return f"{piece}:{reverse_path(path)}"

    def get_moved_piece(self, state: State, move: Move) -> int:
        return parse_move(move)[0]

    def is_solved(self, state: State) -> bool:
        cell_contents = self.get_cell_contents(state)
        return all(cell_contents[cell] == number for cell, number in self.goal.items())

    def get_correct_pieces(self, state: State) -> frozenset[int]:
        cell_contents = self.get_cell_contents(state)
        misplaced_pieces = {
            number for cell, number in self.goal.items() if cell_contents[cell] != number
        }
        return frozenset(self.goal.values()) - misplaced_pieces - {EMPTY}

    def merge_moves(self, state: State, last: Move, move: Move) -> Move | None:
        piece, path = parse_move(last)
        if piece != self.get_moved_piece(state, move):
            return None
        # Replace both moves with the shortest path, so that detours do not lengthen the log.
        previous_state = self.apply_move(state, self.reverse_move(last))
        round_trip = f"{piece}:{path[0]}{reverse_path(path[0])}"
        return self.get_legal_moves(previous_state, piece).get(
            self.get_route(state, move)[-1], round_trip
        )
