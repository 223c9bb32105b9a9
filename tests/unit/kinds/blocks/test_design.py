"""The board designer's tools and its sketch."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from puzzle.core.document import Document
from puzzle.core.grid import EMPTY
from puzzle.formats.text import parse, write
from puzzle.kinds.blocks.design import TOOLS, Design, find_missing_requirement, get_stroke_cells
from puzzle.kinds.blocks.rules import WALL
from puzzle.kinds.blocks.sketch import Sketch
from puzzle.kinds.blocks.spec import Blocks


def parse_cell_map(diagram):
    symbols = {"x": WALL, "0": EMPTY}
    rows = enumerate(diagram.split("/"))
    cells = {(y, x): symbol for y, row in rows for x, symbol in enumerate(row) if symbol != "."}
    return {
        cell: symbols[symbol] if symbol in symbols else int(symbol)
        for cell, symbol in cells.items()
    }


def create_sketch(contents, goal="", labels=None):
    rows = contents.split("/")
    return Sketch(
        len(rows), len(rows[0]), parse_cell_map(contents), parse_cell_map(goal), labels or {}
    )


def apply_gestures(design, gestures):
    """Apply `gestures`: `12` taps row 1, column 2, `00-01` drags, and a tool name selects it."""
    for gesture in gestures.split():
        if gesture in TOOLS:
            design = design.with_tool(gesture)
        else:
            path = [(int(row), int(column)) for row, column in gesture.split("-")]
            design = design.apply_stroke(path) if path[1:] else design.apply_tap(path[0])
    return design


@pytest.mark.parametrize(
    ("before", "gestures", "after"),
    [
        (create_sketch(".../..."), "00-01-11 02", create_sketch("112/.1.")),
        (create_sketch(".../..."), "00-11", create_sketch("11./11.")),
        (create_sketch(".2./..."), "00-01-02", create_sketch("121/...")),
        (create_sketch(".../..."), "00 shape 12 01 00", create_sketch(".1./..1")),
        (create_sketch("1.."), "shape 00 00", create_sketch("...")),
        (create_sketch("11./..."), "00-10-11-12", create_sketch(".../.11")),
        (create_sketch("11./..."), "move 00 02", create_sketch(".11/...")),
        (create_sketch("112/113"), "00-01", create_sketch("211/311")),
        (create_sketch("1.x"), "00-01-02", create_sketch(".1x")),
        (create_sketch("11./2.."), "goal 00-11 10 00", create_sketch("11./2..", "2../.11")),
        (create_sketch("11./2..", ".../11."), "goal 10-11", create_sketch("11./2..", ".../.11")),
        (create_sketch("11./2..", ".../11."), "goal 10 10-00", create_sketch("11./2..", "2../11.")),
        (create_sketch("1../...", ".../..1"), "shape 00-01", create_sketch("11./...", ".../.11")),
        (create_sketch("11./...", ".../..1"), "shape 00-10", create_sketch("11./1..", ".../..1")),
        (create_sketch("1../..x", ".../.1."), "shape 00-01", create_sketch("11./..x")),
        (
            create_sketch("1../...", "..1"),
            "wall 10-11-12-02-01-00 11",
            create_sketch("1x./x.x", "..1"),
        ),
        (
            create_sketch("12x", ".1.", {1: "a", 2: "b"}),
            "erase 01-02",
            create_sketch("1..", ".1.", {1: "a"}),
        ),
        (create_sketch("1..", ".10"), "erase 01", create_sketch("1..", "..0")),
        (create_sketch("12.", "..1", {1: "a"}), "erase 00 draw 02", create_sketch(".21")),
    ],
)
def test_gestures_produce_the_expected_sketch(before, gestures, after):
    assert apply_gestures(Design(before), gestures).sketch == after


@pytest.mark.parametrize(
    ("gestures", "reason"),
    [
        ("02", "no_room"),
        ("move 12", "no_piece"),
        ("move 00 02", "no_room"),
        ("goal 10 01", "no_room"),
        ("wall 00", "no_room"),
        ("erase 12", "nothing_there"),
    ],
)
def test_rejected_gesture_reports_its_reason_and_keeps_the_sketch(gestures, reason):
    before = create_sketch("1.x/2..", ".1.")
    design = apply_gestures(Design(before), gestures)
    assert (design.sketch, design.outcome) == (before, reason)


def test_stroke_interpolates_between_sampled_cells():
    assert get_stroke_cells([(0, 0), (0, 2), (2, 2)]) == set(parse_cell_map("111/..1/..1"))


def test_shrinking_crops_pieces_and_moves_goals_inside():
    before = create_sketch("1122/..3x/4...", "..../0.../.110", {1: "a", 4: "b"})
    assert before.with_size(2, 3) == create_sketch("112/..3", ".../011", {1: "a"})
    assert before.with_size(4, 5).with_size(3, 4) == before


def test_undoing_a_piece_clears_the_selection():
    assert (
        apply_gestures(Design(create_sketch("..")), "00").with_sketch(create_sketch("..")).selected
        == EMPTY
    )


@pytest.mark.parametrize(
    ("board", "expected"),
    [
        (create_sketch("x."), "no_pieces"),
        (create_sketch("1."), "no_goal"),
        (create_sketch("1.", "10"), "solved_already"),
        (create_sketch("1.", "0."), ""),
    ],
)
def test_incomplete_sketch_reports_what_is_missing(board, expected):
    assert find_missing_requirement(board) == expected


CELLS = st.tuples(st.integers(0, 3), st.integers(0, 3))
STEPS = st.one_of(
    st.tuples(
        st.sampled_from(TOOLS), st.lists(st.lists(CELLS, min_size=1, max_size=4), max_size=3)
    ),
    st.tuples(st.just("size"), st.tuples(st.integers(1, 4), st.integers(1, 4))),
    st.tuples(st.just("name"), st.sampled_from(["娘", "a | b", " # x ", "@par 3", "\\", ""])),
)


@given(st.lists(STEPS, max_size=12))
def test_any_sketch_round_trips_through_its_notation(steps):
    design = Design(create_sketch("11../2.../..3./....", "..../..../..../..11"))
    for action, argument in steps:
        if action == "size":
            design = design.with_sketch(design.sketch.with_size(*argument))
        elif action == "name":
            for piece in design.sketch.pieces:
                design = design.with_sketch(design.sketch.with_label(piece, argument))
        else:
            design = design.with_tool(action)
            for path in argument:
                if path := list(filter(design.sketch.contains_cell, path)):
                    design = design.apply_stroke(path) if path[1:] else design.apply_tap(path[0])
        board = design.sketch.to_board()
        assert Sketch.from_board(Blocks().with_unfinished_body(board.to_body())) == design.sketch
        assert design.selected in {EMPTY, *design.sketch.pieces}
        if find_missing_requirement(design.sketch) in ("", "solved_already"):
            assert parse(write(Document.from_question(board))) == Document.from_question(board)
