"""Selects the search algorithms for a board and runs them in sequence.

A *core* board is one whose dimensions have a pattern database.
"""

from puzzle.core.grid import EMPTY
from puzzle.core.rules import State
from puzzle.core.search import HINT_EFFORT, Progress, Search, Solution
from puzzle.kinds.tiles.rules import TileRules, is_solvable
from puzzle.kinds.tiles.solver import exact, patterns
from puzzle.kinds.tiles.solver.beam import search_beam
from puzzle.kinds.tiles.solver.board import Board, Dimensions
from puzzle.kinds.tiles.solver.ida_star import ManhattanBound, PatternBound, search_ida_star
from puzzle.kinds.tiles.solver.path_builder import PathBuilder
from puzzle.kinds.tiles.solver.rows import TopRowSolver
from puzzle.kinds.tiles.solver.tasks import SolverTask, TableFiles

# These trade time for shorter solutions. Each is multiplied by `effort`.
CORE_BEAM_WIDTH = 300  # positions per depth, on a core board
ROW_BEAM_WIDTH = 24  # positions per depth, while reducing a larger board to a core board
INITIAL_SEARCH_BUDGET = 4_000  # positions for the initial IDA*, which solves boards near their goal
PROOF_BUDGET = 6_000  # positions for the IDA* that proves or improves the beam's solution

# These limit memory and the duration of a slice at any `effort`.
MAX_CORE_BEAM_WIDTH = 5_000
MAX_ROW_BEAM_WIDTH = 100


def tables_needed(rules: TileRules) -> tuple[str, ...]:
    """Return the names of the files in static/tables/ that `search` reads for `rules`."""
    shape = Dimensions(rules.height, rules.width)
    if shape.cell_count <= exact.MAX_CELL_COUNT:
        board = Board.from_state(rules, rules.goal).to_canonical()
        return (exact.get_table_name(board.shape, board.gap_goal),)
    while shape.to_canonical() not in patterns.PARTITIONS:
        shape = Dimensions(max(shape) - 1, min(shape))
    return (patterns.get_table_name(shape.to_canonical()),)


def search(rules: TileRules, state: State, tables: TableFiles, effort: int = HINT_EFFORT) -> Search:
    """Solve `state` if it is solvable. `tables` maps the names from `tables_needed` to bytes."""
    if not is_solvable(state, rules.goal, rules.width):
        return Solution("unsolvable")
    builder = PathBuilder(rules, state.index(EMPTY))
    task = _build_solution(rules, state, builder, tables, effort)
    explored_count = 0
    while True:
        yield Progress(explored_count, builder.committed_moves)
        try:
            explored_count += next(task)
        except StopIteration as stop:
            return Solution("solved", tuple(builder.moves), optimal=stop.value)


def _is_core(board: Board) -> bool:
    """Return True if a pattern database covers the whole of `board`."""
    return board.shape in patterns.PARTITIONS


def _build_solution(
    rules: TileRules, state: State, builder: PathBuilder, files: TableFiles, effort: int
) -> SolverTask[bool]:
    """Append a solution of `state` to `builder`. Return True if it is proven optimal."""
    board = Board.from_state(rules, state).to_canonical()
    yield 0
    if board.shape.cell_count <= exact.MAX_CELL_COUNT:
        optimal_path = yield from exact.solve_from_table(board, files)
        builder.append_path(board.to_original_moves(optimal_path))
        return True
    # On a core board, additional effort goes to the stronger pattern bound instead.
    budget = INITIAL_SEARCH_BUDGET if _is_core(board) else INITIAL_SEARCH_BUDGET * effort
    proven_path = yield from search_ida_star(board, ManhattanBound(board), budget)
    if proven_path is not None:
        builder.append_path(board.to_original_moves(proven_path))
        return True
    core_board = yield from _reduce_to_core(board, builder, effort)
    database = yield from patterns.load_database(core_board.shape, files)
    path = yield from search_beam(
        core_board, database, min(CORE_BEAM_WIDTH * effort, MAX_CORE_BEAM_WIDTH)
    )
    if core_board is board:
        proven_path = yield from search_ida_star(
            core_board, PatternBound(core_board, database), PROOF_BUDGET * effort, path
        )
    builder.append_path(core_board.to_original_moves(proven_path or path))
    return proven_path is not None


def _reduce_to_core(board: Board, builder: PathBuilder, effort: int) -> SolverTask[Board]:
    """Solve the rows and columns farthest from the gap's goal cell. Return the remaining core."""
    while not _is_core(board):
        beam_width = min(ROW_BEAM_WIDTH * effort, MAX_ROW_BEAM_WIDTH)
        remaining_board = yield from TopRowSolver(board, builder, beam_width).solve_row()
        yield 0
        board = remaining_board.to_canonical()
    return board
