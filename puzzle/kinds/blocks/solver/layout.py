"""Bitboard representation of a block board.

A *position* is one integer. Its lowest bit field holds the occupied cells. Each higher field holds
the anchors of one *piece class*: a set of interchangeable pieces. A padding column prevents shifts
from wrapping into the next row.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise

from puzzle.core.grid import DIRECTIONS, EMPTY
from puzzle.core.rules import Move, State
from puzzle.kinds.blocks.rules import BlockRules
from puzzle.kinds.blocks.solver.tasks import SolverTask

type Position = int


def iter_bits(mask: int) -> Iterator[int]:
    """Yield the indices of the set bits of `mask`, highest first."""
    while mask:
        highest_bit = mask.bit_length() - 1
        yield highest_bit
        mask ^= 1 << highest_bit


def shift_mask(mask: int, shift: int) -> int:
    return mask << shift if shift >= 0 else mask >> -shift


def find_fitting_anchors(offsets: Iterable[int], free_cells: int) -> int:
    """Return the mask of anchors at which all `offsets` fall within `free_cells`."""
    anchors = -1
    for offset in offsets:
        anchors &= free_cells >> offset
    return anchors


@dataclass(frozen=True, slots=True)
class PieceClass:
    cells: int  # the cells occupied by a piece at anchor 0
    offsets: tuple[int, ...]
    height: int
    width: int
    steps: dict[str, int]  # the anchor shift for each allowed direction
    # For each direction: the offsets that a step newly occupies, and the shift.
    leading_edges: tuple[tuple[list[int], int], ...]
    anchors: int  # the anchors at which the piece overlaps no wall
    goal_anchors: int  # the anchors at which it covers its own goal cells and no others
    field_offset: int  # the index of the lowest bit of this class's field
    piece_mask: Position  # the position bits of one piece at anchor 0

    def find_movable_anchors(self, empty_cells: int) -> int:
        """Return the anchors from which a piece of this class could step into `empty_cells`."""
        movable_anchors = 0
        for edge, step in self.leading_edges:
            movable_anchors |= shift_mask(
                find_fitting_anchors(edge, empty_cells) & self.anchors, -step
            )
        return movable_anchors & self.anchors

    def get_step_layers(self, anchor: int, empty_cells: int) -> list[int]:
        """Return the masks of the anchors that are 0, 1, 2... steps from `anchor`."""
        layer = 1 << anchor
        unvisited = (
            find_fitting_anchors(self.offsets, empty_cells | self.cells << anchor) & self.anchors
            ^ layer
        )
        column_shift = self.steps.get("R", 0)
        row_shift = self.steps.get("D", 0)
        layers = []
        while layer:
            layers.append(layer)
            layer = (
                layer << column_shift
                | layer >> column_shift
                | layer << row_shift
                | layer >> row_shift
            ) & unvisited
            unvisited ^= layer
        return layers

    def find_reachable_anchors(self, anchor: int, empty_cells: int) -> tuple[int, int]:
        """Return the mask of anchors one move from `anchor`, and the work units used."""
        layers = self.get_step_layers(anchor, empty_cells)
        return sum(layers) - layers[0], 8 + len(self.offsets) // 3 + len(layers)

    def find_path(self, source: int, target: int, empty_cells: int) -> str:
        """Return a shortest path from `source` to `target`, keeping its direction on ties."""
        layers = self.get_step_layers(
            target, empty_cells ^ self.cells << source ^ self.cells << target
        )
        current = 1 << source
        path = ""
        distance = [bool(layer & current) for layer in layers].index(True)
        for layer in reversed(layers[:distance]):
            for letter in (*path[-1:], *self.steps):
                if neighbor := shift_mask(current, self.steps[letter]) & layer:
                    current = neighbor
                    path += letter
                    break
        return path


class Layout:
    """The data shared by all positions of a board. Create it with `build_layout`."""

    def __init__(self, rules: BlockRules) -> None:
        self.rules = rules
        self.stride = rules.width + 1
        self.field_bits = rules.height * self.stride
        self._grid_mask = sum(
            ((1 << rules.width) - 1) << row * self.stride for row in range(rules.height)
        )
        wall_mask = sum(1 << self.get_bit_index(cell) for cell in rules.walls)
        self.playable_cells = self._grid_mask ^ wall_mask
        self.classes: dict[tuple[int, int], PieceClass] = {}  # keyed by (cells, goal_anchors)
        self.classes_by_field: list[PieceClass] = []
        self.class_by_piece: dict[int, PieceClass] = {}
        self.off_goal_mask = 0  # a position is solved if it has none of these bits
        self._goal_masks = {EMPTY: 0}
        for cell, piece in rules.goal.items():
            self._goal_masks[piece] = self._goal_masks.get(piece, 0) | 1 << self.get_bit_index(cell)
        self._all_goal_cells = sum(self._goal_masks.values())

    def get_bit_index(self, cell: int) -> int:
        return cell + cell // self.rules.width

    def add_piece(self, piece: int) -> PieceClass:
        """Register `piece` and return its class, which is created if necessary."""
        shape = self.rules.shapes[piece]
        offsets = tuple(down * self.stride + right for down, right in shape.cells)
        cells = sum(1 << offset for offset in offsets)
        # A disconnected piece could span the padding column, so its top edge must also fit.
        anchors = find_fitting_anchors(offsets, self.playable_cells) & find_fitting_anchors(
            range(shape.width), self._grid_mask
        )
        goal_mask = self._goal_masks.get(piece, 0)
        goal_anchors = anchors & find_fitting_anchors(
            offsets, self.playable_cells ^ self._all_goal_cells ^ goal_mask
        )
        if goal_mask:
            candidates = (goal_mask.bit_length() - 1 - offset for offset in offsets)
            goal_anchors &= sum(
                1 << anchor
                for anchor in candidates
                if anchor >= 0 and cells << anchor & goal_mask == goal_mask
            )
        if (cells, goal_anchors) not in self.classes:
            field_offset = (len(self.classes) + 1) * self.field_bits
            steps = {
                letter: DIRECTIONS[letter][0] * self.stride + DIRECTIONS[letter][1]
                for letter in shape.get_directions(self.rules.rails)
            }
            leading_edges = tuple(
                ([*iter_bits(cells & ~shift_mask(cells, -step))], step) for step in steps.values()
            )
            piece_mask = 1 << field_offset | cells
            piece_class = PieceClass(
                cells,
                offsets,
                shape.height,
                shape.width,
                steps,
                leading_edges,
                anchors,
                goal_anchors,
                field_offset,
                piece_mask,
            )
            self.classes[cells, goal_anchors] = piece_class
            self.classes_by_field.append(piece_class)
            self.off_goal_mask |= (anchors ^ goal_anchors) << field_offset
        self.class_by_piece[piece] = self.classes[cells, goal_anchors]
        return self.class_by_piece[piece]

    @property
    def bit_count(self) -> int:
        """The number of bits in a position."""
        return (len(self.classes) + 1) * self.field_bits

    @property
    def move_cost(self) -> int:
        """The work units for trying one move, which increase with `bit_count`."""
        return 1 + self.bit_count // 1200

    def iter_state_pieces(self, state: State) -> Iterator[tuple[int, PieceClass, int]]:
        """Yield the number, class and anchor bit of each piece in `state`."""
        for piece, cell in zip(self.rules.pieces, state, strict=True):
            yield piece, self.class_by_piece[piece], self.get_bit_index(cell)

    def iter_pieces(self, position: Position) -> Iterator[tuple[PieceClass, int]]:
        """Yield the class and anchor of each piece in `position`, which may be masked."""
        for bit in iter_bits(position >> self.field_bits):
            index, anchor = divmod(bit, self.field_bits)
            yield self.classes_by_field[index], anchor

    def to_state(self, position: Position, reference: State) -> State:
        """Convert `position` to a state. Pieces of one class keep their order in `reference`."""
        reference_order = sorted(
            (piece_class.field_offset + anchor, piece)
            for piece, piece_class, anchor in self.iter_state_pieces(reference)
        )
        new_anchors = [anchor for _, anchor in self.iter_pieces(position)][::-1]
        anchors = {
            piece: anchor for (_, piece), anchor in zip(reference_order, new_anchors, strict=True)
        }
        return tuple(anchors[piece] - anchors[piece] // self.stride for piece in self.rules.pieces)

    def get_empty_cells(self, position: Position) -> int:
        return position & self.playable_cells ^ self.playable_cells

    def to_moves(self, state: State, positions: list[Position]) -> SolverTask[list[Move]]:
        """Return the moves between consecutive `positions`, with the piece numbers of `state`."""
        piece_by_bit = {
            piece_class.field_offset + anchor: piece
            for piece, piece_class, anchor in self.iter_state_pieces(state)
        }
        moves = []
        for before, after in pairwise(positions):
            source = (before & ~after).bit_length() - 1
            target = (after & ~before).bit_length() - 1
            piece = piece_by_bit[target] = piece_by_bit.pop(source)
            piece_class = self.class_by_piece[piece]
            path = piece_class.find_path(
                source - piece_class.field_offset,
                target - piece_class.field_offset,
                self.get_empty_cells(before),
            )
            moves.append(f"{piece}:{path}")
            yield 30 + 5 * len(path)
        return moves


def build_layout(rules: BlockRules, state: State) -> SolverTask[tuple[Layout, Position]]:
    """Return the layout for `rules`, and `state` encoded as a position."""
    layout = Layout(rules)
    position = 0
    yield 2 * len(rules.goal) + len(rules.walls)
    for piece, cell in zip(rules.pieces, state, strict=True):
        piece_class = layout.add_piece(piece)
        position |= piece_class.piece_mask << layout.get_bit_index(cell)
        yield 40 + 3 * len(piece_class.offsets)
    return layout, position
