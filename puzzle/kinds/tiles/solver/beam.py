"""Beam search of a whole board, guided by pattern databases. Its solutions are near-optimal."""

from collections import defaultdict
from collections.abc import Sequence

from puzzle.kinds.tiles.solver.board import Board, Dimensions, get_move_sources, get_swap_table
from puzzle.kinds.tiles.solver.patterns import PatternDatabase
from puzzle.kinds.tiles.solver.tasks import POSITIONS_PER_SLICE, SolverTask, drain_in_batches

# A position's score is a weighted sum of the tiles' squared distances and the groups' detours.
DISTANCE_COST = 3
DETOUR_COST = 4

# These are plain tuples because the search creates and unpacks millions of them.

# The effect of one tile's move: cost delta, then group and index delta for each orientation.
type Effect = tuple[int, int, int, int, int]
# A move of the gap: source cell, move letter, and the effect for each tile that may be there.
type Transition = tuple[int, str, list[Effect]]
# Score, tiles, pattern indices, gap cell, previous gap cell, and path from the start.
type Node = tuple[int, bytes, list[int], int, int, str]
type Candidate = tuple[Node, Transition]

_transition_cache: dict[Dimensions, list[list[Transition]]] = {}


def search_beam(board: Board, patterns: PatternDatabase, beam_width: int) -> SolverTask[str]:
    """Return a solution of `board`, keeping `beam_width` positions at each depth.

    The search targets the goal of `patterns`, which has the gap last. The path then moves the gap
    to its own goal cell.
    """
    relabeled_board, gap_path = board.with_gap_goal_last()
    transitions = yield from _get_transitions(board.shape, patterns)
    while True:
        beam = _BeamSearch(relabeled_board, patterns, transitions, beam_width)
        path = yield from beam.run()
        yield from beam.release_memory()
        if path is not None:
            return path + gap_path
        beam_width *= 2  # The beam became empty. Retry: a wide enough beam search is complete.


def _get_tile_cost(shape: Dimensions, tile: int, cell: int) -> int:
    """Return the weighted squared distance from `cell` to the goal cell of `tile`.

    Squaring penalizes outliers, because one distant tile makes a solution long.
    """
    width = shape.width
    down = tile // width - cell // width
    right = tile % width - cell % width
    return DISTANCE_COST * (down * down + right * right)


def _get_transitions(
    shape: Dimensions, patterns: PatternDatabase
) -> SolverTask[list[list[Transition]]]:
    """Return the transitions for each gap cell. The result is cached by `shape`."""
    if shape not in _transition_cache:
        costs = []
        transitions = []
        for cell in range(shape.cell_count):
            costs.append(
                [_get_tile_cost(shape, tile, cell) for tile in range(shape.cell_count - 1)]
            )
            yield 0
        for gap in range(shape.cell_count):
            moves = get_move_sources(shape, gap).items()
            transitions.append(
                [
                    (cell, letter, _compute_effects(patterns, costs, cell, gap))
                    for letter, cell in moves
                ]
            )
            yield 0
        _transition_cache[shape] = transitions
    return _transition_cache[shape]


def _compute_effects(
    patterns: PatternDatabase, costs: Sequence[Sequence[int]], source: int, gap: int
) -> list[Effect]:
    """Return, for each tile, the effect of moving it from `source` to `gap`."""
    direct = patterns.direct
    transposed = patterns.transposed
    return [
        (
            costs[gap][tile] - cost,
            direct.group_by_tile[tile],
            direct.index_terms[tile][gap] - direct.index_terms[tile][source],
            transposed.group_by_tile[tile],
            transposed.index_terms[tile][gap] - transposed.index_terms[tile][source],
        )
        for tile, cost in enumerate(costs[source])
    ]


class _BeamSearch:
    """At each depth, scores all moves and applies the `beam_width` with the lowest scores."""

    def __init__(
        self,
        board: Board,
        patterns: PatternDatabase,
        transitions: list[list[Transition]],
        beam_width: int,
    ) -> None:
        self.detours = patterns.detours
        self.transitions = transitions
        self.beam_width = beam_width
        self.swap_tables = [get_swap_table(board.gap_goal, tile) for tile in range(board.gap_goal)]
        # One set per score, because resizing or freeing a single large set would block the page.
        self.visited: defaultdict[int, set[bytes]] = defaultdict(set)
        self.candidates: defaultdict[int, list[Candidate]] = defaultdict(list)
        indices = patterns.get_indices(board)
        score = DETOUR_COST * sum(self.detours[index] for index in indices) + sum(
            _get_tile_cost(board.shape, tile, cell)
            for cell, tile in enumerate(board.tiles)
            if tile != board.gap_goal
        )
        self.nodes: list[Node] = [(score, bytes(board.tiles), indices, board.gap, -1, "")]

    def run(self) -> SolverTask[str | None]:
        """Return a solution, or None if the beam becomes empty."""
        while self.nodes:
            best_score, *_, path = self.nodes[0]
            if best_score == 0:
                return path
            for nodes in drain_in_batches(self.nodes):
                self._score_moves(nodes)
                yield len(nodes)
            yield from self._select_best()
        return None

    def release_memory(self) -> SolverTask[None]:
        """Free the nodes and the visited sets incrementally."""
        for _ in drain_in_batches(self.nodes):
            yield 0
        while self.visited:
            self.visited.popitem()
            yield 0

    def _score_moves(self, nodes: list[Node]) -> None:
        detours = self.detours
        transitions = self.transitions
        candidates = self.candidates
        for node in nodes:
            score, tiles, indices, gap, previous_gap, _ = node
            for transition in transitions[gap]:
                cell, _, effects = transition
                if cell != previous_gap:
                    cost, group, delta, transposed_group, transposed_delta = effects[tiles[cell]]
                    index = indices[group]
                    transposed_index = indices[transposed_group]
                    new_detour = (
                        detours[index + delta] + detours[transposed_index + transposed_delta]
                    )
                    change = new_detour - detours[index] - detours[transposed_index]
                    candidates[score + cost + DETOUR_COST * change].append((node, transition))

    def _select_best(self) -> SolverTask[None]:
        processed_count = 0
        for score in sorted(self.candidates):
            for batch in drain_in_batches(self.candidates.pop(score)):
                if capacity := self.beam_width - len(self.nodes):
                    self._apply_moves(score, batch, capacity)
                processed_count += len(batch)
                if processed_count >= POSITIONS_PER_SLICE:
                    processed_count = 0
                    yield 0

    def _apply_moves(self, score: int, candidates: list[Candidate], capacity: int) -> None:
        """Apply `candidates` to add up to `capacity` unvisited nodes to the beam."""
        swap_tables = self.swap_tables
        visited = self.visited[score]
        nodes = self.nodes
        for (_, tiles, indices, gap, _, path), (cell, letter, effects) in candidates:
            tile = tiles[cell]
            new_tiles = tiles.translate(swap_tables[tile])
            if new_tiles not in visited:
                visited.add(new_tiles)
                _, group, delta, transposed_group, transposed_delta = effects[tile]
                indices = indices.copy()
                indices[group] += delta
                indices[transposed_group] += transposed_delta
                nodes.append((score, new_tiles, indices, cell, gap, path + letter))
                capacity -= 1
                if not capacity:
                    return
