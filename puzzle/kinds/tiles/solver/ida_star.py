"""Iterative-deepening A* (IDA*), which finds an optimal solution within a node budget."""

from typing import Protocol

from puzzle.kinds.tiles.solver.board import Board, get_move_sources
from puzzle.kinds.tiles.solver.patterns import PatternDatabase
from puzzle.kinds.tiles.solver.tasks import POSITIONS_PER_SLICE, SolverTask


class LowerBound(Protocol):
    """An incrementally updated lower bound on the remaining moves, with the same parity."""

    value: int

    def apply_move(self, tile: int, source: int, gap: int) -> int:
        """Update `value` for a move of `tile` from `source` to `gap`, and return it."""


class ManhattanBound:
    def __init__(self, board: Board) -> None:
        height, width = board.shape
        self.rows = rows = [row for row in range(height) for _ in range(width)]
        self.columns = columns = list(range(width)) * height
        self.value = sum(
            abs(rows[cell] - rows[tile]) + abs(columns[cell] - columns[tile])
            for cell, tile in enumerate(board.tiles)
            if tile != board.gap_goal
        )

    def apply_move(self, tile: int, source: int, gap: int) -> int:
        coordinates = self.columns if self.rows[source] == self.rows[gap] else self.rows
        is_toward_goal = (coordinates[tile] - coordinates[source]) * (gap - source) > 0
        self.value += -1 if is_toward_goal else 1
        return self.value


class PatternBound:
    """Manhattan distance plus the larger total detour of the two orientations."""

    def __init__(self, board: Board, patterns: PatternDatabase) -> None:
        # The tables assume a goal with the gap last, `goal_offset` moves from the actual goal.
        relabeled_board, gap_path = board.with_gap_goal_last()
        self.goal_offset = len(gap_path)
        self.tile_ids = dict(zip(board.tiles, relabeled_board.tiles, strict=True))
        self.manhattan = ManhattanBound(relabeled_board)
        self.detours = patterns.detours
        self.indices = patterns.get_indices(relabeled_board)
        self.orientations = list(enumerate((patterns.direct, patterns.transposed)))
        self.detour_totals = [
            sum(
                self.detours[self.indices[group]]
                for group in set(orientation.group_by_tile.values())
            )
            for _, orientation in self.orientations
        ]
        self.value = self.manhattan.value + max(self.detour_totals) - self.goal_offset

    def apply_move(self, tile: int, source: int, gap: int) -> int:
        tile = self.tile_ids[tile]
        detours = self.detours
        indices = self.indices
        detour_totals = self.detour_totals
        for orientation_index, (group_by_tile, index_terms) in self.orientations:
            group = group_by_tile[tile]
            terms = index_terms[tile]
            old_index = indices[group]
            new_index = indices[group] = old_index + terms[gap] - terms[source]
            detour_totals[orientation_index] += detours[new_index] - detours[old_index]
        self.value = (
            self.manhattan.apply_move(tile, source, gap) + max(detour_totals) - self.goal_offset
        )
        return self.value


def search_ida_star(
    board: Board, bound: LowerBound, budget: int, known_path: str | None = None
) -> SolverTask[str | None]:
    """Return an optimal solution, or None after visiting `budget` positions.

    Return `known_path` if the search proves that no shorter solution exists.
    """
    if list(board.tiles) == list(range(board.shape.cell_count)):
        return ""
    depth_limit = bound.value
    while known_path is None or depth_limit < len(known_path):
        path, budget = yield from _search_depth_first(board, bound, depth_limit, budget)
        if path or budget <= 0:
            return path
        depth_limit += 2
    return known_path


def _search_depth_first(
    board: Board, bound: LowerBound, depth_limit: int, budget: int
) -> SolverTask[tuple[str | None, int]]:
    """Return a solution of at most `depth_limit` moves or None, and the remaining `budget`."""
    shape = board.shape
    apply_move = bound.apply_move
    tiles = list(board.tiles)
    goal = list(range(shape.cell_count))
    stack = [(board.gap, -1, "", iter(get_move_sources(shape, board.gap).items()))]
    while stack and budget > 0:
        gap, previous_gap, path, remaining_moves = stack[-1]
        for letter, cell in remaining_moves:
            if cell == previous_gap:
                continue
            budget -= 1
            if budget % POSITIONS_PER_SLICE == 0:
                yield POSITIONS_PER_SLICE
            estimate = apply_move(tiles[cell], cell, gap)
            if len(stack) + estimate > depth_limit:
                apply_move(tiles[cell], gap, cell)
                continue
            tiles[gap], tiles[cell] = tiles[cell], tiles[gap]
            if estimate == 0 and tiles == goal:
                return path + letter, budget
            stack.append((cell, gap, path + letter, iter(get_move_sources(shape, cell).items())))
            break
        else:
            stack.pop()
            if stack:
                apply_move(tiles[previous_gap], previous_gap, gap)
                tiles[gap], tiles[previous_gap] = tiles[previous_gap], tiles[gap]
    return None, budget
