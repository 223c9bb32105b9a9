"""Breadth-first search over positions."""

from collections.abc import Iterable

from puzzle.kinds.blocks.solver.layout import Position
from puzzle.kinds.blocks.solver.move_table import REACHES_GOAL, SYMMETRIC, MoveTable, QueueEntry
from puzzle.kinds.blocks.solver.tasks import WORK_PER_SLICE, SolverTask

# A position and its mirror image. They are one search node, and only the first is expanded.
type PositionPair = tuple[Position, Position]

_MEMORY_LIMIT_BYTES = 70_000_000
_BATCH_SIZE = 64
_WORK_PER_POSITION = 4


class BreadthFirstSearch:
    def __init__(self, table: MoveTable, sources: Iterable[PositionPair]) -> None:
        self.table = table
        # The frontier: all of its entries have the same distance from `sources`.
        self.layer: list[QueueEntry] = [(position, image, -1) for position, image in sources]
        # `expand_layer` appends the solved positions nearest to `sources` as it finds them.
        self.solved_pairs = self.find_solved_in_layer()
        self._next_layer: list[QueueEntry] = []
        self._previous_layers_size = 0
        # Integers per entry: the position, the mask and any mirror image.
        integer_count = 3 if table.symmetry.mirror_classes else 2
        entry_bytes = 110 + integer_count * (20 + table.layout.bit_count // 7)
        self._max_visited_count = _MEMORY_LIMIT_BYTES // entry_bytes
        for position, image, _ in self.layer:
            table.get_shard(image)[image] = table.get_shard(position)[position] = 0

    @property
    def visited_count(self) -> int:
        return self._previous_layers_size + len(self._next_layer)

    @property
    def is_full(self) -> bool:
        return self.visited_count > self._max_visited_count

    def expand_layer(self) -> SolverTask[None]:
        """Replace `layer` with the next layer. This loop takes nearly all of the search time."""
        table = self.table
        move_cache = self.table.move_cache
        layer = self.layer
        next_layer = self._next_layer
        while batch := layer[-_BATCH_SIZE:]:
            del layer[-_BATCH_SIZE:]
            for position, image, mask in batch:
                deltas = move_cache.get(position & mask)
                if deltas is None:
                    if table.work > WORK_PER_SLICE:
                        yield table.take_work()
                    deltas = table.compute_moves(position, image, mask, layer)
                for from_image, change, image_change, visited, flags, child_mask in deltas:
                    parent = image if from_image else position
                    child = parent + change
                    if child not in visited:
                        visited[child] = parent
                        child_image = (position if from_image else image) + image_change
                        next_layer.append((child, child_image, child_mask))
                        if flags:
                            if flags & SYMMETRIC:
                                visited[child_image] = position if from_image else image
                            if flags & REACHES_GOAL and not child & table.layout.off_goal_mask:
                                self.solved_pairs.append((child, child_image))
            yield table.take_work() + _WORK_PER_POSITION * len(batch)
        self._previous_layers_size += len(next_layer)
        self.layer = next_layer
        self._next_layer = layer

    def find_solved_in_layer(self) -> list[PositionPair]:
        off_goal_mask = self.table.layout.off_goal_mask
        return [
            (position, image) for position, image, _ in self.layer if not position & off_goal_mask
        ]

    def reconstruct_path(self, position: Position) -> list[Position]:
        """Return the positions from `position` back to a source or a source's mirror image."""
        get_shard = self.table.get_shard
        reflect = self.table.symmetry.reflect_position
        path = []
        is_reflected = False
        while position:
            path.append(reflect(position) if is_reflected else position)
            if position not in get_shard(position):  # Only its mirror image was stored.
                position = reflect(position)
                is_reflected = not is_reflected
            position = get_shard(position)[position]
        return path

    def release_memory(self) -> SolverTask[None]:
        for queue in (self.layer, self._next_layer):
            while queue:
                del queue[-WORK_PER_SLICE:]
                yield WORK_PER_SLICE // 2
        yield from self.table.release_memory()
