"""Finds the positions farthest from the goal, among those reachable from a board's start."""

from collections.abc import Generator
from dataclasses import replace
from typing import NamedTuple

from puzzle.core.search import Progress
from puzzle.kinds.blocks.solver.breadth_first import BreadthFirstSearch, PositionPair
from puzzle.kinds.blocks.solver.layout import Position, build_layout
from puzzle.kinds.blocks.solver.move_table import MoveTable
from puzzle.kinds.blocks.solver.symmetry import Symmetry
from puzzle.kinds.blocks.solver.tasks import SolverTask, run_in_slices
from puzzle.kinds.blocks.spec import Blocks

_WORK_BUDGET = 12_000_000


class DistanceLayer(NamedTuple):
    """Positions at distance `par` from the goal, and the search that holds their solution paths."""

    par: int
    positions: list[Position]
    bfs: BreadthFirstSearch


def find_distant_layer(
    forward_search: BreadthFirstSearch, budget: float, max_par: float = float("inf")
) -> SolverTask[DistanceLayer | None]:
    """Exhaust `forward_search`, and return the layer `max_par` moves from the goal.

    Return the last layer if none is that far. Return None if no solved position is reachable, or if
    the search exceeds `budget` work units or its memory limit.
    """
    solved_pairs: list[PositionPair] = []
    while forward_search.layer:
        solved_pairs += forward_search.find_solved_in_layer()
        for work in forward_search.expand_layer():
            yield work
            budget -= work
            if budget < 0 or forward_search.is_full:
                return None
    yield from forward_search.table.clear_visited()
    # With all solved positions as sources, the depth of each layer is its par.
    bfs = BreadthFirstSearch(forward_search.table, solved_pairs)
    layer = None
    par = 0
    while bfs.layer:
        layer = DistanceLayer(par, [entry[0] for entry in bfs.layer], bfs)
        yield len(bfs.layer) // 4
        if par == max_par:
            break
        yield from bfs.expand_layer()
        par += 1
    return layer


def hardest(board: Blocks) -> Generator[Progress, None, Blocks | None]:
    """Return `board` with the reachable start that is farthest from the goal.

    Return None if it has too many positions or no solution.
    """
    return run_in_slices(_find_hardest(board), lambda: 0)


def _find_hardest(board: Blocks) -> SolverTask[Blocks | None]:
    rules = board.create_deal()
    layout, start = yield from build_layout(rules, rules.start)
    # Disable symmetry reduction, because a position's mirror image may be unreachable.
    forward_search = BreadthFirstSearch(MoveTable(layout, Symmetry(layout)), [(start, 0)])
    layer = yield from find_distant_layer(forward_search, _WORK_BUDGET)
    yield from forward_search.release_memory()
    if not layer:
        return None
    new_start = start if start in layer.positions else layer.positions[0]
    return replace(board.with_start_state(layout.to_state(new_start, rules.start)), par=layer.par)
