"""Solves the top row of a large board, one tile at a time."""

from puzzle.kinds.tiles.solver.best_first import search_best_first
from puzzle.kinds.tiles.solver.board import Board
from puzzle.kinds.tiles.solver.path_builder import PathBuilder
from puzzle.kinds.tiles.solver.routing import TileRouter
from puzzle.kinds.tiles.solver.tasks import SolverTask


class TopRowSolver:
    """Solves the top row of `board`, which needs three rows and the gap's goal below that row."""

    def __init__(self, board: Board, builder: PathBuilder, beam_width: int) -> None:
        self.board = board
        self.builder = builder
        self.beam_width = beam_width

    def solve_row(self) -> SolverTask[Board]:
        """Append the row's moves to `builder`, and return the board without its top row."""
        for tile in range(self.board.shape.width - 2):
            yield from self._move_tile(tile, tile, locked_cells=range(tile))
        yield from self._solve_last_pair()
        return self.board.without_top_row()

    def _solve_last_pair(self) -> SolverTask[None]:
        """Solve the row's last two tiles together, because the corner cannot be filled alone."""
        width = self.board.shape.width
        penultimate = width - 2
        corner = width - 1
        if not (self._is_near_corner(penultimate) and self._is_near_corner(corner)):
            yield from self._move_tile(penultimate, corner, locked_cells=range(penultimate))
        if not self._is_near_corner(corner):
            yield from self._move_tile(corner, corner + width, locked_cells=range(width))
        yield from self._run_stage(
            search_best_first(
                self.board, {penultimate: penultimate, corner: corner}, range(penultimate)
            )
        )

    def _is_near_corner(self, tile: int) -> bool:
        shape = self.board.shape
        return shape.get_distance(self.board.tiles.index(tile), shape.width - 1) <= 2

    def _move_tile(self, tile: int, target: int, locked_cells: range) -> SolverTask[None]:
        """Move `tile` to `target` by beam search, with best-first search as the fallback."""
        if self.board.tiles[target] != tile:
            yield from self._run_stage(
                TileRouter(self.board, target, locked_cells, self.beam_width).find_route(tile)
            )
        if self.board.tiles[target] != tile:
            yield from self._run_stage(search_best_first(self.board, {tile: target}, locked_cells))

    def _run_stage(self, stage: SolverTask[str]) -> SolverTask[None]:
        """Run `stage`, then append its path to `builder` and apply it to `board`."""
        path = yield from stage
        self.builder.append_path(self.board.to_original_moves(path))
        self.builder.commit_moves()
        yield 0
        self.board = self.board.apply_moves(path)
