"""Routes one tile across a large board, preferring paths that also advance the other tiles."""

from array import array
from collections.abc import Collection
from math import hypot, inf
from operator import itemgetter

from puzzle import limits
from puzzle.kinds.tiles.solver.board import Board, get_move_sources
from puzzle.kinds.tiles.solver.tasks import SolverTask

# Weights of a route's length, and of the other tiles' distances from their goal cells.
MOVE_COST = 10
DISTANCE_COST = 7
# Weight of each move that the routed tile still needs. It is multiplied by the square root of the
# board's height, to balance the larger distance costs of a large board.
REMAINING_MOVE_COST = 4
# The depth limit is this value times the sum of the board's height and width.
MAX_MOVES_PER_LINE = 8

# A coordinate is `row * _STRIDE + column`, so the difference of two encodes both offsets.
_OFFSETS = range(1 - max(limits.TILE_SIDE_RANGE), max(limits.TILE_SIDE_RANGE))
_STRIDE = len(_OFFSETS)
# Cost by offset. The exponent penalizes the most distant tiles. The distance is Euclidean, because
# moving a tile in a straight line takes more moves than moving it diagonally.
_COSTS = [
    round(DISTANCE_COST * hypot(down, right) ** 1.5) for down in _OFFSETS for right in _OFFSETS
]
_ZERO_OFFSET_INDEX = len(_COSTS) // 2

# Cost delta, gap cell, previous gap cell, routed tile's cell, board, and path from the start.
type Node = tuple[int, int, int, int, "array[int]", str]
# Score; cost delta, gap cell and routed tile's cell after the move; the move; the parent node.
type Candidate = tuple[int, int, int, int, str, Node]


class TileRouter:
    """A narrow beam search that avoids `locked_cells`. It may fail to reach `target`."""

    def __init__(
        self, board: Board, target: int, locked_cells: Collection[int], beam_width: int
    ) -> None:
        self.board = board
        self.target = target
        self.locked_cells = locked_cells
        self.beam_width = beam_width
        rows, columns = map(range, board.shape)
        self.coordinates = [row * _STRIDE + column for row in rows for column in columns]
        self.remaining_move_cost = round(REMAINING_MOVE_COST * board.shape.height**0.5)
        self.estimates: dict[tuple[int, int], int] = {}
        self.visited: set[tuple[int, int, int]] = set()
        self.best_cost = inf
        self.best_path = ""

    def find_route(self, tile: int) -> SolverTask[str]:
        """Return the cheapest path found that moves `tile` to `target`, or else a partial path."""
        board = self.board
        # Store each tile so that subtracting it from a coordinate gives an index into _COSTS.
        goals = array(
            "h", [self.coordinates[goal_cell] - _ZERO_OFFSET_INDEX for goal_cell in board.tiles]
        )
        nodes: list[Node] = [(0, board.gap, -1, board.tiles.index(tile), goals, "")]
        for depth in range(1, MAX_MOVES_PER_LINE * sum(board.shape)):
            yield len(nodes)
            candidates = sorted(self._score_moves(nodes), key=itemgetter(0))
            if not candidates or candidates[0][0] + depth * MOVE_COST >= self.best_cost:
                break
            nodes = self._apply_moves(candidates)
        return self.best_path or (nodes[0][-1] if nodes else "")

    def _score_moves(self, nodes: list[Node]) -> list[Candidate]:
        shape = self.board.shape
        locked_cells = self.locked_cells
        coordinates = self.coordinates
        estimates = self.estimates
        candidates = []
        for node in nodes:
            cost, gap, previous_gap, tile_cell, goals, _ = node
            for letter, cell in get_move_sources(shape, gap).items():
                if cell == previous_gap or cell in locked_cells:
                    continue
                if cell == tile_cell:
                    new_cost = cost
                    cells = (cell, gap)
                else:
                    goal_cell = goals[cell]
                    new_cost = (
                        cost
                        + _COSTS[coordinates[gap] - goal_cell]
                        - _COSTS[coordinates[cell] - goal_cell]
                    )
                    cells = cell, tile_cell
                if cells not in estimates:
                    estimates[cells] = self.remaining_move_cost * self._estimate_remaining_moves(
                        *cells
                    )
                candidates.append(
                    (new_cost + estimates[cells], new_cost, cell, cells[1], letter, node)
                )
        return candidates

    def _apply_moves(self, candidates: list[Candidate]) -> list[Node]:
        nodes: list[Node] = []
        for _, cost, cell, tile_cell, letter, (_, gap, _, _, goals, path) in candidates:
            # Comparing whole boards is slow, so nodes with the same signature count as duplicates.
            signature = cost, cell, tile_cell
            if signature in self.visited:
                continue
            self.visited.add(signature)
            if tile_cell == self.target:
                self._record_route(cost, path + letter)
                continue
            goals = goals[:]
            goals[gap] = goals[cell]
            nodes.append((cost, cell, gap, tile_cell, goals, path + letter))
            if len(nodes) == self.beam_width:
                break
        return nodes

    def _record_route(self, cost: int, path: str) -> None:
        total_cost = cost + len(path) * MOVE_COST
        if total_cost < self.best_cost:
            self.best_cost = total_cost
            self.best_path = path

    def _estimate_remaining_moves(self, gap: int, tile_cell: int) -> int:
        """Estimate the moves that take the tile from `tile_cell` to `target`.

        Only the first step takes `locked_cells` into account.
        """
        width = self.board.shape.width
        row, column = divmod(tile_cell, width)
        down = self.target // width - row
        right = self.target % width - column
        gap_down = gap // width - row
        gap_right = gap % width - column
        move_counts = []
        if down and tile_cell + (width if down > 0 else -width) not in self.locked_cells:
            move_counts.append(_count_moves_along_axis(down, right, gap_down, gap_right))
        if right and tile_cell + (1 if right > 0 else -1) not in self.locked_cells:
            move_counts.append(_count_moves_along_axis(right, down, gap_right, gap_down))
        return min(move_counts, default=0)


def _count_moves_along_axis(
    axial_offset: int, lateral_offset: int, gap_axial_offset: int, gap_lateral_offset: int
) -> int:
    """Return the number of moves that displace a tile by `axial_offset` and `lateral_offset`.

    The first step is along the axis of `axial_offset`, and `lateral_offset` is perpendicular to it.
    `gap_axial_offset` and `gap_lateral_offset` are the gap's offsets from the tile.
    """
    if axial_offset < 0:
        axial_offset = -axial_offset
        gap_axial_offset = -gap_axial_offset
    lateral_offset = abs(lateral_offset)
    bypass_moves = 2 if gap_lateral_offset == 0 and gap_axial_offset < 0 else 0
    first_step = abs(gap_axial_offset - 1) + abs(gap_lateral_offset) + bypass_moves + 1
    # Each later step takes three moves after a turn, and five in the same direction.
    straight_steps = (
        axial_offset - lateral_offset - 1
        if axial_offset > lateral_offset
        else lateral_offset - axial_offset
    )
    return first_step + 3 * (axial_offset + lateral_offset - 1) + 2 * straight_steps
