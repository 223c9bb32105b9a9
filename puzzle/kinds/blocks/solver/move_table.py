"""Caches moves, as integers to add to a position, for the duration of one search.

A piece's moves depend only on its anchor and on the *occupancy*: the mask of occupied cells. The
occupancy plus the anchors of the movable pieces is therefore a cache key that many positions share.
"""

from typing import Any

from puzzle.kinds.blocks.solver.layout import Layout, Position, iter_bits
from puzzle.kinds.blocks.solver.symmetry import Symmetry
from puzzle.kinds.blocks.solver.tasks import WORK_PER_SLICE, SolverTask

# The visited set is sharded, because resizing one large dict would block the page.
_SHARD_COUNT = 251
_MEMORY_LIMIT_BYTES = 20_000_000
_MAX_ENTRIES = 40_000  # The garbage collector may traverse all entries in one pause.
# Work limit for the cached moves of one position, because a batch is expanded without yielding.
_MAX_CACHED_MOVE_WORK = 48
# Work limit for computing key masks in advance. A sparse board has too many occupancies for all.
_PRECOMPUTE_BUDGET = 20_000

# Move flags. After a SYMMETRIC move, a position and its mirror image have the same occupancy.
SYMMETRIC = 1
REACHES_GOAL = 2

# A position to expand, its mirror image, and a mask that excludes pieces with no useful move. It
# holds only integers, so that the garbage collector does not track the queue's entries.
type QueueEntry = tuple[Position, Position, int]
# Maps each visited position to its parent, or to 0 for a source.
type Shard = dict[Position, Position]
# One cached move. Of the resulting position and its mirror image, the one with the greater
# occupancy is the *child*, and only the child is stored. The fields are:
# - `from_image`: whether the child derives from the parent's mirror image, not from the parent;
# - `change` and `image_change`: the addends that give the child and its mirror image;
# - the child's shard, the move flags, and the mask for the child's `QueueEntry`.
type Delta = tuple[bool, int, int, Shard, int, int]
# A piece's anchor as a one-bit mask, and the piece's moves.
type PieceMoves = tuple[int, list[Delta]]


class MoveTable:
    def __init__(self, layout: Layout, symmetry: Symmetry) -> None:
        self.layout = layout
        self.symmetry = symmetry
        self.shards: list[Shard] = [{} for _ in range(_SHARD_COUNT)]
        self.move_cache: dict[int, list[Delta]] = {}  # keyed by masked position
        self.work = 0  # work units used since the last `take_work`
        # For each occupancy: its key mask, and the pieces' moves keyed by anchor bit length.
        self._occupancy_cache: dict[int, tuple[int, dict[int, PieceMoves]]] = {}
        self._playable_cells = layout.playable_cells
        self._move_cost = layout.move_cost
        self._occupancy_cost = sum(
            10 + len(piece_class.offsets) + self._move_cost
            for piece_class in layout.classes_by_field
        )
        self._max_precomputed_count = _PRECOMPUTE_BUDGET // self._occupancy_cost
        self._entry_bytes = 200 + layout.bit_count // 2  # three position-sized integers
        self._remaining_entry_count = min(_MAX_ENTRIES, _MEMORY_LIMIT_BYTES // self._entry_bytes)
        self._max_cached_moves = _MAX_CACHED_MOVE_WORK // self._move_cost

    def get_shard(self, position: Position) -> Shard:
        return self.shards[(position & self._playable_cells) % _SHARD_COUNT]

    def take_work(self) -> int:
        """Return `work` and reset it to 0."""
        work = self.work
        self.work = 0
        return work

    def compute_moves(
        self, position: Position, image: Position, mask: int, queue: list[QueueEntry]
    ) -> list[Delta]:
        """Return the moves from `position` of the pieces in `mask`, and cache them if possible.

        Above `_max_cached_moves` moves, stop and append an entry for the other pieces to `queue`.
        """
        occupancy = position & self._playable_cells
        entry = self._occupancy_cache.get(occupancy) or self._compute_key_mask(occupancy)
        key_mask, moves_by_piece = entry
        key = position & mask & key_mask
        if key in self.move_cache:
            return self.move_cache[key]
        movable_mask = key - occupancy
        deltas: list[Delta] = []
        while movable_mask:
            bit_length = movable_mask.bit_length()
            anchor_mask, piece_deltas = moves_by_piece.get(bit_length) or self._compute_piece_moves(
                bit_length, occupancy, image, moves_by_piece
            )
            movable_mask -= anchor_mask
            deltas += piece_deltas
            if len(deltas) > self._max_cached_moves and movable_mask:
                queue.append((position, image, movable_mask + self._playable_cells))
                break
        if self._remaining_entry_count > 0 and len(deltas) <= self._max_cached_moves:
            self._remaining_entry_count -= 1
            self.move_cache[key] = deltas
        self.work += 6 + len(deltas) * self._move_cost
        return deltas

    def _precompute_key_mask(self, occupancy: int) -> int:
        """Return the key mask of `occupancy`, or -1 to defer the work to `compute_moves`."""
        if entry := self._occupancy_cache.get(occupancy):
            return entry[0]
        if len(self._occupancy_cache) < self._max_precomputed_count:
            return self._compute_key_mask(occupancy)[0]
        return -1

    def _compute_key_mask(self, occupancy: int) -> tuple[int, dict[int, PieceMoves]]:
        """Return a new `_occupancy_cache` entry for `occupancy`, and cache it if there is space.

        The *key mask* selects a position's occupancy and the anchors of its movable pieces.
        """
        key_mask = self._playable_cells
        empty_cells = occupancy ^ self._playable_cells
        for piece_class in self.layout.classes_by_field:
            key_mask |= piece_class.find_movable_anchors(empty_cells) << piece_class.field_offset
        self.work += self._occupancy_cost
        entry: tuple[int, dict[int, PieceMoves]] = key_mask, {}
        if self._remaining_entry_count > 0:
            self._remaining_entry_count -= 2
            self._occupancy_cache[occupancy] = entry
        return entry

    def _compute_piece_moves(
        self,
        bit_length: int,
        occupancy: int,
        image: Position,
        moves_by_piece: dict[int, PieceMoves],
    ) -> PieceMoves:
        """Return the moves of the piece whose anchor is bit `bit_length - 1` of a position."""
        layout = self.layout
        playable_cells = self._playable_cells
        reflect = self.symmetry.reflect_piece
        piece_class = layout.classes_by_field[(bit_length - 1) // layout.field_bits - 1]
        anchor = bit_length - 1 - piece_class.field_offset
        targets, work = piece_class.find_reachable_anchors(anchor, occupancy ^ playable_cells)
        removed_bits = piece_class.piece_mask << anchor
        removed_image_bits = reflect(piece_class, anchor)
        goal_targets = 0 if piece_class.goal_anchors >> anchor & 1 else piece_class.goal_anchors
        deltas: list[Delta] = []
        for target in iter_bits(targets):
            added_bits = piece_class.piece_mask << target
            added_image_bits = reflect(piece_class, target)
            change = added_bits - removed_bits
            image_change = added_image_bits - removed_image_bits
            new_occupancy = occupancy + change & playable_cells
            image_occupancy = image + image_change & playable_cells
            flags = SYMMETRIC if new_occupancy == image_occupancy else 0
            if goal_targets >> target & 1:
                flags |= REACHES_GOAL
            from_image = image_occupancy > new_occupancy
            if from_image:
                change, image_change = image_change, change
                new_occupancy = image_occupancy
                added_bits = added_image_bits
            # Exclude the piece that just moved: moving it again reaches no new position.
            mask = self._precompute_key_mask(new_occupancy) & ~added_bits | playable_cells
            shard = self.shards[new_occupancy % _SHARD_COUNT]
            deltas.append((from_image, change, image_change, shard, flags, mask))
        self.work += work + len(deltas) * (5 + self._move_cost)
        entry = 1 << bit_length - 1, deltas
        if self._remaining_entry_count > 0:
            self._remaining_entry_count -= len(deltas) + 1
            moves_by_piece[bit_length] = entry
        return entry

    def clear_visited(self) -> SolverTask[None]:
        for shard in self.shards:
            yield from _clear_incrementally(shard)

    def release_memory(self) -> SolverTask[None]:
        yield from self.clear_visited()
        entry_cost = 1 + self._entry_bytes // 400
        yield from _clear_incrementally(self.move_cache, cost=entry_cost)
        yield from _clear_incrementally(
            self._occupancy_cache, cost=entry_cost * (2 + len(self.layout.class_by_piece))
        )


def _clear_incrementally(table: dict[Any, Any], cost: int = 1) -> SolverTask[None]:
    """Clear `table` in slices, at `cost` work units per entry, so that the page does not block."""
    while len(table) * cost > 5 * WORK_PER_SLICE:
        for _ in range(1 + WORK_PER_SLICE // cost):
            table.popitem()
        yield WORK_PER_SLICE
    work = len(table) * cost // 4
    table.clear()
    yield work
