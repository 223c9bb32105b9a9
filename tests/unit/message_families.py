"""The values of each computed message key that `message_keys` cannot resolve within a module."""

from typing import get_args

from puzzle.core.grid import DIRECTIONS
from puzzle.core.puzzle import RecordMetric
from puzzle.core.search import SearchStatus
from puzzle.export.registry import EXPORT_FORMATS
from puzzle.formats.files import ENCODINGS
from puzzle.formats.lists.models import ColumnRole, LineRole
from puzzle.formats.parsons.problem import SkipReason
from puzzle.kinds.blocks.design import Tool
from puzzle.kinds.cards.scores import SCORE_METHODS
from puzzle.kinds.table import KINDS
from puzzle.learning.course import DrillType
from puzzle.learning.schedule import Strength


def get_members(literal_alias):
    return get_args(literal_alias.__value__)


CARD_VARIANTS = ("list", "sentence", "code")
PUPIL_FIELDS = ("pupil", "class", "number")
UNSCORED_REASONS = ("unchecked", "unanswered")
WRITE_FAILURES = ("denied", "full")

# Keyed by the f-string, with `{}` for the part that varies.
FAMILIES = {
    "ambiguity.{}": [
        "layout",
        "slash",
        "sentence_column",
        "header",
        "title",
        "column",
        "sort",
        "strays",
        "pairs",
    ],
    "announce.{}": [
        "undo",
        "redo",
        "keep",
        "dismiss",
        "add-question",
        "delete-question",
        "as-list",
    ],
    "cards.add_{}": ("pictures", "extra", "answer"),
    "cards.fix_{}": ("prefix", "suffix"),
    "cards.{}": CARD_VARIANTS,
    "cards.{}.empty": CARD_VARIANTS,
    "cards.{}.tie": CARD_VARIANTS,
    "crop.{}": ("square", "landscape", "portrait", "original", "scale", "x", "y"),
    "cut.{}": ("tiles", "swap"),
    "daily.date.{}": ("short", "long", "month"),
    "design.announce.{}": [
        "drawn",
        "reshaped",
        "moved",
        "aimed",
        "wall_added",
        "erased",
        "selected",
        "deselected",
    ],
    "design.solver_status.{}": (*get_members(SearchStatus), "searching", "no_pieces", "no_goal"),
    "design.tip.{}": get_members(Tool),
    "design.tip.{}.held": ("shape", "move", "goal"),
    "design.tool.{}": get_members(Tool),
    "design.{}": ("rows", "columns"),
    "design.{}.{}": [
        (change, axis) for change in ("more", "fewer") for axis in ("rows", "columns")
    ],
    "direction.{}": DIRECTIONS,
    "encoding.{}": ENCODINGS,
    "error.bank_{}": get_members(SkipReason),
    "export.{}": EXPORT_FORMATS,
    "export.{}_key": ("scorm", "moodle", "gift", "text"),
    "export.{}_use": EXPORT_FORMATS,
    "gap.{}": KINDS["tiles"].get_settings()["gap"].setting_type.choices,
    "gradebook.{}": ("first", "last", "ambiguous", "unlisted"),
    "grid.{}": get_members(ColumnRole),
    "learn.step.{}": get_members(DrillType),
    "library.{}": (*WRITE_FAILURES, "newer"),
    "new_best.{}": get_members(RecordMetric),
    "notice.bank_skipped_{}": get_members(SkipReason),
    "notice.bank_{}": ["adaptive", "feedback", "groups", "indentation", "media", "pairs", "placed"],
    "notice.strays_{}": ("join", "note"),
    "notice.{}_column": ("serial", "note"),
    "option.{}": [
        *KINDS["order"].get_settings(),
        *KINDS["sentence"].get_settings().keys() - {"capital"},
    ],
    "options.{}": ("pick_range", "setting_number", "setting_minimum"),
    "picture.store_{}": WRITE_FAILURES,
    "picture.{}": ("fuji", "koi", "town", "balloons"),
    "prompt.{}": ("tiles", "swap", "blocks"),
    "prompt.{}_items": KINDS["order"].get_settings()["mode"].setting_type.choices,
    "pupil.{}": PUPIL_FIELDS,
    "pupil.{}.missing": PUPIL_FIELDS,
    "regrade.{}": (
        "excluded",
        "corrected",
        "has_accepted",
        "earlier",
        "later",
        "shallower",
        "deeper",
    ),
    "regrade.{}_change": ("first", "last"),
    "restore.{}": ("draft_count", "results_count", "other_count", "unreadable_count"),
    "results.{}": ("pupil", "first", "last", "time", "date", "code_second", "code_other_quiz"),
    "role.{}": get_members(LineRole),
    "roster.{}": ("missing", "unlisted"),
    "score_method.{}": SCORE_METHODS,
    "search.{}": set(get_members(SearchStatus)) - {"solved"},
    "section.{}": ("quiz", "tiles", "picture", "blocks", "make", "review", "mine", "results"),
    "set.{}": UNSCORED_REASONS,
    "set.{}.warning": UNSCORED_REASONS,
    "share.{}_about": ("practice", "homework", "test"),
    "sidebar.{}": ("daily", "design"),
    "stat.{}": [
        "moves",
        "time",
        "par",
        "shortest",
        "best",
        "pace",
        "score",
        "attempts",
        "hints",
        "last_check",
    ],
    "strength.{}": get_members(Strength),
    "title.{}": KINDS,
}
