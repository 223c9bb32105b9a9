"""Helpers and sample data shared by the test packages."""

import ast
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path
from random import Random

from puzzle.formats import checksum
from puzzle.formats.text import parse
from puzzle.messages import Translator
from puzzle.site import build, catalogues, collection
from puzzle.storage import games

ROOT = Path(__file__).parent.parent
FIXTURES = ROOT / "tests/fixtures"

QUESTION_SET_TEXT = """# Unit 3
@feedback check

# Oldest first
Printing press
Steam engine
Telephone
@extra Time machine
> It has not been invented

# 私は昨日図書館へ行った。
@kind sentence
I went to the library yesterday.
= Yesterday I went to the library.
@extra go

# Add up a list
```
total = 0
for n in scores:
    total += n
    total = n  #distractor
```"""

PARSONS_TEXT = """@indent on
```
total = 0
=====
count = 0  #depends none
=====
for x in xs:
=====
    total += x
    count += 1
=====
    total = x  #paired: It forgets the sum so far, so only the last number is left at the end
```"""

load_catalogue_entries = catalogues.load_messages
translate_english = Translator("en", load_catalogue_entries("en"))


@cache
def get_source_nodes():
    """Return (relative path, AST node) for every node in the `puzzle` package."""
    paths = (ROOT / "puzzle").rglob("*.py")
    trees = {path.relative_to(ROOT): ast.parse(path.read_text("utf-8")) for path in paths}
    return [(path, node) for path, tree in trees.items() for node in ast.walk(tree)]


def parse_question(text):
    """Return the only question in the puzzle text `text`."""
    [only_question] = parse(text).questions
    return only_question


def deal_question(text, seed=0):
    """Return the rules of one deal of the only question in `text`."""
    return parse_question(text).create_deal(Random(seed))


class FakeClock:
    """Returns `now`, in milliseconds, which the test sets."""

    now = 0

    def __call__(self):
        return self.now


class MemoryStore(dict):
    def get(self, key):
        return super().get(key, "")

    def set(self, key, value):
        self[key] = value


def open_saved_set(document, store, clock=lambda: 0, seed=0):
    """Load `document`'s saves from `store`, as the player does when it opens a link."""
    return games.SavedSet(
        store, checksum.compute_document_checksum(document), document, clock, Random(seed)
    )


def choose_random_move(rules, state, random):
    moves = [
        move for piece in rules.pieces for move in rules.get_legal_moves(state, piece).values()
    ]
    return random.choice(moves)


def iter_layers(rules, sources):
    """Yield the set of states at each distance from the states `sources`, by brute force."""
    layer = set(sources)
    seen = set()
    while layer:
        yield layer
        seen |= layer
        steps = [
            (state, move)
            for state in layer
            for piece in rules.pieces
            for move in rules.get_legal_moves(state, piece).values()
        ]
        layer = {rules.apply_move(*step) for step in steps} - seen


def replay_moves(rules, moves, state=None):
    """Return the state after applying `moves` to `state`, which defaults to the start state."""
    if state is None:
        state = rules.start
    for move in moves:
        state = rules.apply_move(state, move)
    return state


def build_site_with_puzzles(output_directory, puzzle_directory):
    """Build the site with the puzzles in `puzzle_directory` instead of static/puzzles/."""
    return build.assemble_site(output_directory, collection.collect_puzzles([puzzle_directory], []))


def build_modified_site(work_directory, modify_checkout):
    """Copy this checkout into `work_directory`, call `modify_checkout(copy)`, and build the copy.

    Return the built site's directory.
    """
    checkout = work_directory / "checkout"
    for name in ("puzzle", "static", "docs", "build"):
        shutil.copytree(ROOT / name, checkout / name)
    for path in filter(Path.is_file, ROOT.iterdir()):
        shutil.copy2(path, checkout)
    (checkout / "node_modules").symlink_to(ROOT / "node_modules")
    modify_checkout(checkout)
    command = [sys.executable, "-m", "puzzle.cli.main", "build", work_directory / "site"]
    subprocess.run(command, cwd=checkout, check=True)
    return work_directory / "site"
