"""Iterative deepening, for sparse boards with short solutions but very large search layers.

Each piece that is not on a goal anchor must move, so the number of such pieces is a lower bound.
"""

from collections.abc import Iterator
from itertools import chain

from puzzle.kinds.blocks.solver.layout import Layout, Position, iter_bits
from puzzle.kinds.blocks.solver.tasks import SolverTask

_MAX_EXTRA_MOVES = 4


def search_iterative_deepening(layout: Layout, start: Position) -> SolverTask[list[Position]]:
    """Return the positions of an optimal solution from `start`.

    Return an empty list if it needs more than `_MAX_EXTRA_MOVES` moves above the lower bound.
    """
    lower_bound = (start & layout.off_goal_mask).bit_count()
    for depth_limit in range(lower_bound, lower_bound + _MAX_EXTRA_MOVES + 1):
        path = [start]
        stack = [_iter_children(layout, start, start, depth_limit - lower_bound)]
        while stack:
            work, child = next(stack[-1], (0, 0))
            yield work
            if not work:
                stack.pop()
                path.pop()
            elif child:
                off_goal_count = (child & layout.off_goal_mask).bit_count()
                if not off_goal_count:
                    return [*path, child]
                unmoved_mask = child & path[-1]
                stack.append(
                    _iter_children(
                        layout, child, unmoved_mask, depth_limit - len(path) - off_goal_count
                    )
                )
                path.append(child)
    return []


def _iter_children(
    layout: Layout, position: Position, movable_mask: int, slack: int
) -> Iterator[tuple[int, Position]]:
    """Yield (work units, child position) for the moves of the pieces in `movable_mask`.

    Skip a move that raises the depth plus the lower bound by more than `slack`. A child of 0 is
    not a move: it only reports the work units used.
    """
    empty_cells = layout.get_empty_cells(position)
    cost = 10 + 4 * layout.move_cost
    off_goal_pieces = movable_mask & layout.off_goal_mask
    on_goal_pieces = movable_mask ^ off_goal_pieces if slack else 0
    for piece_class, anchor in chain(
        layout.iter_pieces(off_goal_pieces), layout.iter_pieces(on_goal_pieces)
    ):
        targets, work = piece_class.find_reachable_anchors(anchor, empty_cells)
        yield work + cost, 0
        # Starting on a goal anchor uses one unit of `slack`, and so does ending off one.
        may_end_off_goal = slack > (piece_class.goal_anchors >> anchor & 1)
        off_goal_targets = targets & ~piece_class.goal_anchors if may_end_off_goal else 0
        without_piece = position ^ piece_class.piece_mask << anchor
        for target in chain(
            iter_bits(targets & piece_class.goal_anchors), iter_bits(off_goal_targets)
        ):
            yield cost, without_piece ^ piece_class.piece_mask << target
