"""Builds a solution from the paths of successive search stages."""

from puzzle.core.grid import DIRECTIONS, reverse_path
from puzzle.core.rules import Move
from puzzle.kinds.tiles.rules import TileRules

# This many trailing moves stay uncommitted, because the next stage may start by reversing them.
UNCOMMITTED_MOVE_COUNT = 6


class PathBuilder:
    """Concatenates paths so that no move reverses the previous one.

    `committed_moves` is a prefix of `moves` that never changes.
    """

    def __init__(self, rules: TileRules, gap: int) -> None:
        self.rules = rules
        self.gap = gap
        self.moves: list[Move] = []
        self.committed_moves: tuple[Move, ...] = ()

    def append_path(self, path: str) -> None:
        """Append `path`, cancelling each move that reverses an uncommitted move."""
        for letter in path:
            if not self.moves or self.moves[-1] != reverse_path(letter):
                self.moves.append(letter)
            elif len(self.moves) > len(self.committed_moves):
                self.moves.pop()
            else:
                self.moves.extend(self._get_equivalent_path(letter))
            down, right = DIRECTIONS[letter]
            self.gap -= down * self.rules.width + right

    def commit_moves(self) -> None:
        """Commit all moves except the last `UNCOMMITTED_MOVE_COUNT`."""
        self.committed_moves += tuple(
            self.moves[len(self.committed_moves) : -UNCOMMITTED_MOVE_COUNT]
        )

    def _get_equivalent_path(self, letter: str) -> str:
        """Return a path of 11 moves that equals the move `letter` but does not start with it.

        Three gap cycles around a 2x2 block (12 moves) are the identity, so 11 moves in one
        direction equal one move in the other.
        """
        perpendicular = next(
            direction
            for direction in ("LR" if letter in "UD" else "UD")
            if self.rules.get_source_cell(self.gap, direction) is not None
        )
        cycle = perpendicular + letter + reverse_path(perpendicular) + reverse_path(letter)
        return (cycle * 3)[:-1]
