"""The puzzle spec for a block board and its goal, and their text notation."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from random import Random
from typing import Self

from puzzle import limits
from puzzle.core.body import Entry
from puzzle.core.grid import (
    EMPTY,
    Grid,
    flatten_grid,
    normalize_notation,
    parse_cells,
    to_grid,
    validate_plain_rows,
    validate_row_widths,
)
from puzzle.core.puzzle import Puzzle, Traits
from puzzle.core.rules import State
from puzzle.core.settings import BooleanSetting, IntegerSetting, setting
from puzzle.errors import PuzzleError
from puzzle.kinds.blocks.rules import WALL, WILDCARD, BlockRules

LABEL = "label"

_ROW = re.compile(r"([0-9x\s]++)\|([0-9x*\s]++)")
_BAR = re.compile("[|｜│￨┃¦￤]")
_BOARD_SYMBOLS = {"x": WALL}
_GOAL_SYMBOLS = {"x": WALL, "*": WILDCARD}
_SYMBOL_BY_VALUE = {WALL: "x", WILDCARD: "*"}


@dataclass(frozen=True, kw_only=True)
class Blocks(Puzzle):
    KIND = "blocks"
    SOLVER_MODULE = "puzzle.kinds.blocks.solver"
    # A block search uses much memory, so a background search has a low node limit.
    TRAITS = Traits(record_metrics=("moves",), background_node_limit=60_000)
    REPEATABLE_DIRECTIVES = (LABEL,)

    rails: bool = setting("rails", BooleanSetting(), False, carries_over=False)
    par: int | None = setting(
        "par", IntegerSetting(), None, affects_grading=False, carries_over=False
    )
    rows: Grid = ()
    goal: Grid = ()
    labels: Mapping[int, str] = field(default_factory=dict)

    @classmethod
    def matches_body(cls, body: Sequence[Entry]) -> bool:
        """Return True if `body` looks like board notation, even if some rows are malformed."""
        lines = [entry.text for entry in body if entry.marker != LABEL]
        lines_with_bar = [
            normalize_notation(text[: limits.MAX_ITEM_LENGTH])
            for text in lines
            if _BAR.search(text)
        ]
        rows = filter(None, map(_ROW.fullmatch, lines_with_bar))
        has_unambiguous_row = any("*" in row[2] or len(row[1].split()) > 1 for row in rows)
        return has_unambiguous_row and 2 * len(lines_with_bar) >= len(lines)

    def with_body(self, body: Sequence[Entry], setting_lines: Mapping[str, int]) -> Self:
        board = self.with_unfinished_body(body)
        first_line = next(entry.line for entry in body if entry.marker != LABEL)
        if set(flatten_grid(board.goal)) <= {WILDCARD}:
            raise PuzzleError("goal_empty", first_line)
        if max(flatten_grid(board.rows)) <= EMPTY:
            raise PuzzleError("no_pieces", first_line)
        return board

    def with_unfinished_body(self, body: Sequence[Entry]) -> Self:
        """Like `with_body`, but accept a board that has no goal or no pieces."""
        rows, goal = _parse_rows([entry for entry in body if entry.marker != LABEL])
        labels = _parse_labels([entry for entry in body if entry.marker == LABEL], rows)
        return replace(self, rows=rows, goal=goal, labels=labels)

    def to_body(self) -> list[Entry]:
        def format_row(row: tuple[int, ...]) -> str:
            return " ".join(_SYMBOL_BY_VALUE.get(cell, str(cell)) for cell in row)

        labels = [Entry(f"{piece} {label}", LABEL) for piece, label in sorted(self.labels.items())]
        pairs = zip(self.rows, self.goal, strict=True)
        return [*labels, *(Entry(f"{format_row(row)} | {format_row(goal)}") for row, goal in pairs)]

    def create_rules(self, start: State) -> BlockRules:
        rules = BlockRules(self.rows, self.goal, self.rails)
        if start != rules.start:
            raise ValueError("`start` is not the start state of `rows`")
        return rules

    def create_deal(self, random: Random | None = None) -> BlockRules:
        return BlockRules(self.rows, self.goal, self.rails)

    def with_start_state(self, state: State) -> Self:
        rules = self.create_deal()
        if state == rules.start:
            return self
        return replace(
            self, rows=to_grid(tuple(rules.get_cell_contents(state)), rules.width), par=None
        )

    @property
    def declared_par(self) -> int | None:
        return self.par


def _parse_rows(entries: Sequence[Entry]) -> tuple[Grid, Grid]:
    if not entries:
        raise PuzzleError("board_missing")
    validate_plain_rows(entries)
    rows = []
    goal = []
    for entry in entries:
        board_text, bar, goal_text = normalize_notation(entry.text).partition("|")
        if not bar:
            raise PuzzleError("no_bar", entry.line)
        rows.append(parse_cells(board_text, entry.line, _BOARD_SYMBOLS, "board_cell"))
        goal.append(parse_cells(goal_text, entry.line, _GOAL_SYMBOLS, "goal_cell"))
        if max(len(rows), len(rows[-1])) > limits.MAX_BLOCK_SIDE:
            raise PuzzleError("block_size", entry.line, maximum=limits.MAX_BLOCK_SIDE)
    validate_row_widths(rows, entries)
    pieces = {EMPTY, *flatten_grid(tuple(rows))}
    for row, goal_row, entry in zip(rows, goal, entries, strict=True):
        _validate_goal_row(row, goal_row, pieces, entry.line)
    # A wall in the goal adds no constraint.
    constraints = tuple(tuple(WILDCARD if cell == WALL else cell for cell in row) for row in goal)
    return tuple(rows), constraints


def _validate_goal_row(
    row: Sequence[int], goal_row: Sequence[int], pieces: set[int], line: int
) -> None:
    if len(goal_row) != len(row):
        raise PuzzleError("goal_width", line, cells=len(goal_row), expected=len(row))
    for cell, goal_cell in zip(row, goal_row, strict=True):
        if goal_cell != WILDCARD and (goal_cell == WALL) != (cell == WALL):
            raise PuzzleError("goal_wall", line)
        if goal_cell != WILDCARD and goal_cell not in pieces:
            raise PuzzleError("goal_piece", line, piece=goal_cell)


def _parse_labels(entries: Sequence[Entry], rows: Grid) -> dict[int, str]:
    labels: dict[int, Entry] = {}
    for entry in entries:
        fields = entry.text.split(maxsplit=1)
        if len(fields) < 2:
            raise PuzzleError("label_form", entry.line)
        piece = IntegerSetting().parse_value(LABEL, fields[0], entry.line)
        if piece == EMPTY or piece not in flatten_grid(rows):
            raise PuzzleError("label_piece", entry.line, piece=piece)
        first_entry = labels.setdefault(piece, entry._replace(text=fields[1]))
        if first_entry.text != fields[1]:
            raise PuzzleError("setting_twice", entry.line, name=LABEL, first=first_entry.line)
    return {piece: entry.text for piece, entry in labels.items()}
