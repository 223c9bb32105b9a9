"""Sliding-tile rules. A state lists the tile in each cell in row-major order, with 0 for the gap.

A move is the direction in which one tile slides. A repeated letter pushes several tiles in a line.
"""

from collections.abc import Mapping, Sequence
from itertools import compress
from operator import eq
from random import Random

from puzzle.core.grid import DIRECTIONS, EMPTY, reverse_path
from puzzle.core.rules import Move, Rules, State
from puzzle.errors import IllegalMoveError, MalformedMoveError


def create_goal(tiles: Sequence[int], gap: str) -> State:
    """Return the solved state. If `gap` is "random", the missing number is the gap's goal cell."""
    cell_count = len(tiles)
    if gap == "first":
        return tuple(range(cell_count))
    present_numbers = set(tiles) if gap == "random" else range(cell_count)
    return tuple(
        number if number in present_numbers else EMPTY for number in range(1, cell_count + 1)
    )


def is_permutation(tiles: Sequence[int], goal: State) -> bool:
    return goal.count(EMPTY) == 1 and sorted(tiles) == sorted(goal)


def is_solvable(tiles: Sequence[int], goal: State, width: int) -> bool:
    """Return True if `goal` is reachable from `tiles`.

    Each move is one transposition and one step of the gap, so the parity of the permutation must
    equal the parity of the gap's distance from its goal cell.
    """
    goal_cells = {tile: cell for cell, tile in enumerate(goal)}
    targets = [goal_cells[tile] for tile in tiles]
    swap_count = 0
    for cell in range(len(targets)):
        while (target := targets[cell]) != cell:
            targets[cell], targets[target] = targets[target], target
            swap_count += 1
    gap_steps = sum(divmod(tiles.index(EMPTY), width)) + sum(divmod(goal_cells[EMPTY], width))
    return swap_count % 2 == gap_steps % 2


def create_shuffled_state(height: int, width: int, gap: str, random: Random) -> State:
    """Return a state drawn uniformly from the solvable, unsolved states."""
    cell_count = height * width
    missing_number = random.randint(1, cell_count) if gap == "random" else cell_count
    goal = create_goal(
        [0 if number == missing_number else number for number in range(1, cell_count + 1)], gap
    )
    while True:
        tiles = random.sample(goal, cell_count)
        if not is_solvable(tiles, goal, width):
            # This swap is a bijection from unsolvable to solvable states, so it keeps uniformity.
            first_cell, second_cell = [cell for cell in range(3) if tiles[cell] != EMPTY][:2]
            tiles[first_cell], tiles[second_cell] = tiles[second_cell], tiles[first_cell]
        if tuple(tiles) != goal:
            return tuple(tiles)


class TileRules(Rules):
    def __init__(self, start: State, height: int, width: int, gap: str) -> None:
        self.start = start
        self.height = height
        self.width = width
        self.goal = create_goal(start, gap)
        if len(start) != height * width or not is_permutation(start, self.goal):
            raise ValueError(f"`start` is not a permutation of a {height}x{width} board's tiles")
        if not is_solvable(start, self.goal, width):
            raise ValueError("the goal is unreachable from `start`")

    @property
    def pieces(self) -> Sequence[int]:
        return [tile for tile in self.goal if tile != EMPTY]

    def get_legal_moves(self, state: State, piece: int) -> Mapping[int, Move]:
        cell = state.index(piece)
        row, column = divmod(cell, self.width)
        gap_row, gap_column = divmod(state.index(EMPTY), self.width)
        gap_distance = abs(gap_row - row) + abs(gap_column - column)
        return {
            cell + down * self.width + right: letter * gap_distance
            for letter, (down, right) in DIRECTIONS.items()
            if gap_distance
            and (row + down * gap_distance, column + right * gap_distance) == (gap_row, gap_column)
        }

    def get_source_cell(self, gap: int, letter: str) -> int | None:
        """Return the cell whose tile the move `letter` slides into `gap`, or None at the edge."""
        down, right = DIRECTIONS[letter]
        row = gap // self.width - down
        column = gap % self.width - right
        is_inside = 0 <= row < self.height and 0 <= column < self.width
        return row * self.width + column if is_inside else None

    def apply_move(self, state: State, move: Move) -> State:
        if not move or move.strip("UDLR"):
            raise MalformedMoveError(move)
        tiles = list(state)
        gap = state.index(EMPTY)
        for letter in move:
            cell = self.get_source_cell(gap, letter)
            if cell is None:
                raise IllegalMoveError(move)
            tiles[gap] = tiles[cell]
            tiles[cell] = EMPTY
            gap = cell
        return tuple(tiles)

    def reverse_move(self, move: Move) -> Move:
        return reverse_path(move)

    def get_moved_piece(self, state: State, move: Move) -> int:
        return state[self.apply_move(state, move).index(EMPTY)]

    def is_solved(self, state: State) -> bool:
        return state == self.goal

    def get_correct_pieces(self, state: State) -> frozenset[int]:
        return frozenset(compress(state, map(eq, state, self.goal, strict=False))) - {EMPTY}

    def split_move(self, move: Move) -> list[Move]:
        return list(move)
