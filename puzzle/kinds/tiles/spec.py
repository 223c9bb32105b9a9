"""Puzzle specs for boards of numbered tiles, with an optional picture."""

import re
from abc import abstractmethod
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import Literal, Self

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
from puzzle.core.puzzle import ParSearchTrigger, Puzzle, Traits
from puzzle.core.rules import State
from puzzle.core.settings import (
    BooleanSetting,
    ChoiceSetting,
    PictureSourceSetting,
    SettingType,
    normalize_keyword,
    setting,
)
from puzzle.errors import PuzzleError, truncate_text
from puzzle.kinds.cards.key import AnswerKey
from puzzle.kinds.cards.rules import OrderRules
from puzzle.kinds.tiles.rules import TileRules, create_goal, create_shuffled_state, is_solvable
from puzzle.messages import Translator

# Above this cell count, the par search takes seconds, so it runs after the solve or on request.
_MAX_CELLS_FOR_EARLY_PAR = 25


def _validate_size(height: int, width: int, line: int | None) -> None:
    side_range = limits.TILE_SIDE_RANGE
    if height not in side_range or width not in side_range:
        raise PuzzleError(
            "tile_size",
            line,
            rows=height,
            columns=width,
            minimum=side_range[0],
            maximum=side_range[-1],
        )


class SizeSetting(SettingType[tuple[int, int]]):
    def parse_value(self, name: str, text: str, line: int | None) -> tuple[int, int]:
        # Blog editors replace the x in 3x4 with a multiplication sign.
        match = re.fullmatch(r"([0-9]{1,6}) ?[x×*] ?([0-9]{1,6})", normalize_keyword(text))
        if not match:
            raise PuzzleError("setting_size", line, value=truncate_text(text))
        _validate_size(int(match[1]), int(match[2]), line)
        return int(match[1]), int(match[2])

    def format_value(self, value: tuple[int, int]) -> str:
        return f"{value[0]}x{value[1]}"


@dataclass(frozen=True, kw_only=True)
class Tiles(Puzzle):
    # The row count and column count of a random deal. If `rows` is set, `shape` comes from it.
    size: tuple[int, int] = setting("size", SizeSetting(), (4, 4), carries_over=False)
    picture: str = setting("picture", PictureSourceSetting(), "", carries_over=False)
    numbers: bool = setting("numbers", BooleanSetting(), False)
    rows: Grid = ()  # empty for a random deal

    @property
    def shape(self) -> tuple[int, int]:
        """The row count and column count."""
        return (len(self.rows), len(self.rows[0])) if self.rows else self.size

    def with_body(self, body: Sequence[Entry], setting_lines: Mapping[str, int]) -> Self:
        validate_plain_rows(body)
        entries = [
            entry._replace(text=part)
            for entry in body
            for part in normalize_notation(entry.text).replace(",", " ").split("/")
            if part.strip()
        ]
        if not entries:
            return self
        _validate_size(len(entries), len(entries[0].text.split()), entries[0].line)
        rows = tuple(parse_cells(entry.text, entry.line, {}, "tile_cell") for entry in entries)
        validate_row_widths(rows, entries)
        puzzle = replace(self, rows=rows)
        if "size" in self.serialize_settings() and self.size != puzzle.shape:
            declared_size = SizeSetting().format_value(self.size)
            actual_size = SizeSetting().format_value(puzzle.shape)
            raise PuzzleError(
                "size_differs", entries[0].line, size=declared_size, found=actual_size
            )
        puzzle._validate_tiles(entries)
        return puzzle

    @abstractmethod
    def _validate_tiles(self, entries: Sequence[Entry]) -> None: ...

    def _validate_numbers(self, entries: Sequence[Entry], allowed_numbers: range) -> None:
        """Raise PuzzleError if a tile is outside `allowed_numbers` or occurs twice."""
        tile_counts: Counter[int] = Counter()
        for row, entry in zip(self.rows, entries, strict=True):
            tile_counts.update(row)
            for tile in row:
                if tile not in allowed_numbers:
                    raise PuzzleError(
                        "tile_range",
                        entry.line,
                        tile=tile,
                        minimum=allowed_numbers[0],
                        maximum=allowed_numbers[-1],
                    )
                if tile_counts[tile] > 1:
                    raise PuzzleError("tile_twice", entry.line, tile=tile)

    def to_body(self) -> list[Entry]:
        return [Entry(" ".join(map(str, row))) for row in self.rows]

    def with_start_state(self, state: State) -> Self:
        return replace(self, rows=to_grid(state, self.shape[1]))

    @property
    def is_shuffled(self) -> bool:
        return not self.rows

    @property
    def shared_record_name(self) -> str:
        size = SizeSetting().format_value(self.size)
        name = f"{self.KIND}-{size}{'-picture' if self.picture else ''}"
        return name if self.is_shuffled else ""

    @property
    def site_section(self) -> str:
        return "picture" if self.picture else "tiles"


@dataclass(frozen=True, kw_only=True)
class SlidingTiles(Tiles):
    KIND = "tiles"
    SOLVER_MODULE = "puzzle.kinds.tiles.solver"
    TRAITS = Traits(record_metrics=("time", "moves"), is_timed=True, seconds_per_move=0.25)

    gap: Literal["last", "first", "random"] = setting(
        "gap", ChoiceSetting("last", "first", "random"), "last"
    )

    def _validate_tiles(self, entries: Sequence[Entry]) -> None:
        tiles = flatten_grid(self.rows)
        if EMPTY not in tiles:
            raise PuzzleError("no_gap", entries[0].line)
        max_number = len(tiles) if self.gap == "random" else len(tiles) - 1
        self._validate_numbers(entries, range(max_number + 1))
        if not is_solvable(tiles, create_goal(tiles, self.gap), self.shape[1]):
            raise PuzzleError("unsolvable_tiles", entries[0].line)

    def create_rules(self, start: State) -> TileRules:
        return TileRules(start, *self.shape, self.gap)

    def create_deal(self, random: Random) -> TileRules:
        return self.create_rules(
            flatten_grid(self.rows) or create_shuffled_state(*self.shape, self.gap, random)
        )

    @property
    def par_search_trigger(self) -> ParSearchTrigger:
        height, width = self.shape
        return "end" if height * width > _MAX_CELLS_FOR_EARLY_PAR else "first move"

    def get_display_name(self, translate: Translator) -> str:
        height, width = self.shape
        if self.picture:
            variant = "picture"
        elif height == width:
            variant = "square"
        else:
            variant = "tiles"
        default_title = translate(
            f"title.{variant}", rows=height, columns=width, tiles=height * width - 1
        )
        return self.title or default_title

    def get_instruction(self, translate: Translator) -> str:
        return translate("prompt.picture" if self.picture else "prompt.tiles")


@dataclass(frozen=True, kw_only=True)
class SwappedTiles(Tiles):
    """Tiles with no gap. They use the rules of a list whose pieces are the tile numbers."""

    KIND = "swap"
    SOLVER_MODULE = "puzzle.kinds.cards.solver"
    TRAITS = Traits(record_metrics=("time", "moves"))

    @property
    def goal(self) -> State:
        return tuple(range(1, self.shape[0] * self.shape[1] + 1))

    def _validate_tiles(self, entries: Sequence[Entry]) -> None:
        self._validate_numbers(entries, range(1, len(self.goal) + 1))

    def create_rules(self, start: State) -> OrderRules:
        if tuple(sorted(start)) != self.goal:
            raise ValueError("`start` is not a permutation of `goal`")
        return OrderRules(start, AnswerKey.from_sequence(self.goal))

    def create_deal(self, random: Random) -> OrderRules:
        start = flatten_grid(self.rows) or self.goal
        while self.is_shuffled and start == self.goal:
            start = tuple(random.sample(self.goal, len(self.goal)))
        return self.create_rules(start)

    @property
    def par_search_trigger(self) -> ParSearchTrigger:
        return "deal"
