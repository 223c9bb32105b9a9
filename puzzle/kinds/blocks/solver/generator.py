"""Generates boards from the pool, by choosing a new start and applying a random symmetry."""

from collections.abc import Generator, Mapping, Sequence
from dataclasses import replace
from random import Random

from puzzle.core.search import Progress
from puzzle.kinds.blocks.board_pool import (
    SYMMETRY_COUNT,
    TARGET_PIECE,
    apply_symmetry,
    parse_board,
    parse_par,
)
from puzzle.kinds.blocks.solver.farthest import DistanceLayer, find_distant_layer
from puzzle.kinds.blocks.solver.layout import Layout, Position
from puzzle.kinds.blocks.solver.solver import create_search
from puzzle.kinds.blocks.solver.tasks import SolverTask, run_in_slices
from puzzle.kinds.blocks.spec import Blocks

PARS: Mapping[str, range] = {
    "easy": range(6, 13),
    "medium": range(15, 31),
    "hard": range(35, 91),
}

_SAMPLE_SIZE = 40


def generate(
    difficulty: str, random: Random, board_pool: Sequence[str]
) -> Generator[Progress, None, Blocks]:
    """Return a board whose `par` is proven optimal and lies in `PARS[difficulty]`."""
    return run_in_slices(_generate_board(PARS[difficulty], random, board_pool), lambda: 0)


def _generate_board(
    par_range: range, random: Random, board_pool: Sequence[str]
) -> SolverTask[Blocks]:
    lines = [line for line in board_pool if parse_par(line) in par_range]
    # The pool has fewer boards at higher pars, so those get a higher weight.
    [line] = random.choices(lines, [parse_par(line) - par_range.start + 1 for line in lines])
    par = random.randint(max(par_range.start, parse_par(line) * 9 // 10), parse_par(line))
    board = parse_board(line)
    rules = board.create_deal()
    forward_search = yield from create_search(rules, rules.start)
    layer = yield from find_distant_layer(forward_search, float("inf"), par)
    assert layer, "every board in the pool is solvable and fits in memory"
    start = choose_start(layer, random)
    yield from forward_search.release_memory()
    board = board.with_start_state(forward_search.table.layout.to_state(start, rules.start))
    return apply_symmetry(replace(board, par=par), random.randrange(SYMMETRY_COUNT))


def choose_start(layer: DistanceLayer, random: Random) -> Position:
    """Sample `layer.positions`, and return the one with the target piece farthest from its goal."""
    candidates = random.sample(layer.positions, min(len(layer.positions), _SAMPLE_SIZE))
    return max(
        candidates, key=lambda position: get_target_distance(layer.bfs.table.layout, position)
    )


def get_target_distance(layout: Layout, position: Position) -> int:
    """Return the Manhattan distance of the target piece from its goal anchor in `position`."""
    target_class = layout.class_by_piece[TARGET_PIECE]
    anchor = position >> target_class.field_offset & target_class.anchors
    row, column = divmod(anchor.bit_length() - 1, layout.stride)
    goal_row, goal_column = divmod(target_class.goal_anchors.bit_length() - 1, layout.stride)
    return abs(row - goal_row) + abs(column - goal_column)
