"""Symmetry reduction.

If the walls, pieces and goal are symmetric, a position and its mirror image are equally far from
the goal.
"""

from puzzle.kinds.blocks.solver.layout import Layout, PieceClass, Position, iter_bits
from puzzle.kinds.blocks.solver.tasks import SolverTask

_MAX_CACHED_IMAGES = 500


class Symmetry:
    """A reflection of the board: top to bottom if `is_vertical`, and otherwise left to right.

    While `mirror_classes` is empty, the reflection is disabled and every mirror image is 0.
    """

    def __init__(self, layout: Layout, is_vertical: bool = False) -> None:
        self._layout = layout
        self._is_vertical = is_vertical
        self.mirror_classes: dict[int, PieceClass] = {}  # keyed by field offset
        self._image_cache: dict[int, Position] = {}  # single-piece images, keyed by anchor bit

    def _reflect_bit(self, bit: int, max_row: int, max_column: int) -> int:
        stride = self._layout.stride
        if self._is_vertical:
            return bit + (max_row - 2 * (bit // stride)) * stride
        return bit + max_column - 2 * (bit % stride)

    def _reflect_anchor(self, anchor: int, height: int, width: int) -> int:
        rules = self._layout.rules
        return self._reflect_bit(anchor, rules.height - height, rules.width - width)

    def reflect_piece(self, piece_class: PieceClass, anchor: int) -> Position:
        """Return the mirror image of one piece of `piece_class` at `anchor`."""
        if not self.mirror_classes:
            return 0
        bit = piece_class.field_offset + anchor
        if image := self._image_cache.get(bit):
            return image
        reflected = self._reflect_anchor(anchor, piece_class.height, piece_class.width)
        image = self.mirror_classes[piece_class.field_offset].piece_mask << reflected
        if len(self._image_cache) < _MAX_CACHED_IMAGES:
            self._image_cache[bit] = image
        return image

    def reflect_position(self, position: Position) -> Position:
        pieces = self._layout.iter_pieces(position) if self.mirror_classes else ()
        return sum(self.reflect_piece(piece_class, anchor) for piece_class, anchor in pieces)

    def match_classes(self) -> SolverTask[bool]:
        """Fill `mirror_classes`, and return True if the whole board is symmetric."""
        playable_cells = self._layout.playable_cells
        if playable_cells != sum(
            1 << self._reflect_anchor(cell, 1, 1) for cell in iter_bits(playable_cells)
        ):
            return False
        yield 3 * playable_cells.bit_count()
        for piece_class in self._layout.classes_by_field:
            height = piece_class.height
            width = piece_class.width
            cells = sum(
                1 << self._reflect_bit(cell, height - 1, width - 1) for cell in piece_class.offsets
            )
            goal_anchors = sum(
                1 << self._reflect_anchor(anchor, height, width)
                for anchor in iter_bits(piece_class.goal_anchors)
            )
            if (cells, goal_anchors) not in self._layout.classes:
                return False
            self.mirror_classes[piece_class.field_offset] = self._layout.classes[
                cells, goal_anchors
            ]
            yield 3 * (len(piece_class.offsets) + goal_anchors.bit_count())
        return True


def find_symmetry(layout: Layout) -> SolverTask[Symmetry]:
    """Return the board's left-right or top-bottom symmetry, or else a disabled `Symmetry`."""
    for is_vertical in (False, True):
        symmetry = Symmetry(layout, is_vertical)
        if (yield from symmetry.match_classes()):
            return symmetry
        yield 3 * layout.playable_cells.bit_count()
    return Symmetry(layout)
