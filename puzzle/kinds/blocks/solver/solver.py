"""Combines breadth-first search and iterative deepening to solve a block board optimally."""

from puzzle.core.rules import State
from puzzle.core.search import HINT_EFFORT, Search, Solution
from puzzle.kinds.blocks.rules import BlockRules
from puzzle.kinds.blocks.solver.breadth_first import BreadthFirstSearch
from puzzle.kinds.blocks.solver.iterative_deepening import search_iterative_deepening
from puzzle.kinds.blocks.solver.layout import Layout, Position, build_layout
from puzzle.kinds.blocks.solver.move_table import MoveTable
from puzzle.kinds.blocks.solver.symmetry import find_symmetry
from puzzle.kinds.blocks.solver.tasks import SolverTask, run_in_slices

_BREADTH_FIRST_BUDGET = 6_000_000
_DEEPENING_BUDGET = 3_000_000
# Iterative deepening runs only while the branching factor exceeds this value.
_BRANCHING_THRESHOLD = 12


def tables_needed(rules: BlockRules) -> tuple[str, ...]:
    return ()


def search(
    rules: BlockRules, state: State, tables: object = None, effort: int = HINT_EFFORT
) -> Search:
    """Solve `state` optimally. `effort` multiplies the work budgets, and `tables` is unused."""
    return _BlockSolver(rules, state, effort).run()


def create_search(rules: BlockRules, state: State) -> SolverTask[BreadthFirstSearch]:
    """Return a breadth-first search from `state`, with symmetry reduction if possible."""
    layout, start = yield from build_layout(rules, state)
    symmetry = yield from find_symmetry(layout)
    return BreadthFirstSearch(
        MoveTable(layout, symmetry), [(start, symmetry.reflect_position(start))]
    )


class _BlockSolver:
    def __init__(self, rules: BlockRules, state: State, effort: int) -> None:
        self._rules = rules
        self._state = state
        self._effort = effort
        self._explored_count = 0

    def run(self) -> Search:
        return run_in_slices(self._find_solution(), lambda: self._explored_count)

    def _find_solution(self) -> SolverTask[Solution]:
        bfs = yield from create_search(self._rules, self._state)
        layout = bfs.table.layout
        start = bfs.layer[0][0]
        if (yield from _has_unreachable_goal(layout, start)):
            return Solution("unsolvable")
        path = yield from self._interleave_searches(bfs)
        yield from bfs.release_memory()
        if not path:
            return Solution("gave_up" if path is None else "unsolvable")
        if path[0] != start:
            for index, position in enumerate(path):
                path[index] = bfs.table.symmetry.reflect_position(position)
                yield 4 * len(self._state)
        moves = yield from layout.to_moves(self._state, path)
        return Solution("solved", moves, optimal=True)

    def _interleave_searches(self, bfs: BreadthFirstSearch) -> SolverTask[list[Position] | None]:
        """Interleave `bfs` with iterative deepening, and return the positions of a solution.

        Return an empty list if there is no solution, or None if the budget or memory runs out.
        """
        deepening_runner = _DeepeningRunner(
            bfs.table.layout, bfs.layer[0][0], _DEEPENING_BUDGET * self._effort
        )
        budget = _BREADTH_FIRST_BUDGET * self._effort
        depth = 0
        while bfs.layer and not bfs.solved_pairs:
            depth += 1
            for work in bfs.expand_layer():
                yield work
                budget -= work
                self._explored_count = bfs.visited_count
                if bfs.solved_pairs:
                    break
                if budget < 0 or bfs.is_full:
                    return (yield from deepening_runner.run(deepening_runner.budget))
                if bfs.visited_count > _BRANCHING_THRESHOLD ** min(depth, 9):
                    path = yield from deepening_runner.run(work)
                    if path:
                        return path
        return bfs.reconstruct_path(bfs.solved_pairs[0][0])[::-1] if bfs.solved_pairs else []


class _DeepeningRunner:
    """Runs iterative deepening in increments, up to a total of `budget` work units."""

    def __init__(self, layout: Layout, start: Position, budget: int) -> None:
        self._task = search_iterative_deepening(layout, start)
        self.budget = budget

    def run(self, work_limit: int) -> SolverTask[list[Position] | None]:
        """Continue for about `work_limit` work units. Return a solution path if one is found."""
        stop_budget = max(0, self.budget - work_limit)
        try:
            while self.budget > stop_budget:
                work = next(self._task)
                self.budget -= work
                yield work
        except StopIteration as stop:
            self.budget = 0
            return stop.value or None
        return None


def _has_unreachable_goal(layout: Layout, start: Position) -> SolverTask[bool]:
    """Return True if some piece cannot reach a goal anchor even with no other pieces present."""
    for piece_class, anchor in layout.iter_pieces(start & layout.off_goal_mask):
        targets, work = piece_class.find_reachable_anchors(anchor, layout.playable_cells)
        if not targets & piece_class.goal_anchors:
            return True
        yield work + layout.move_cost
    return False
