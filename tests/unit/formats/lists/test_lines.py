"""Lists typed or pasted as lines: separators, marks, boards, errors and limits."""

import subprocess
import sys

import pytest

from puzzle.formats.lists import read
from puzzle.formats.text import parse
from tests.support import ROOT
from tests.unit.formats.helpers import (
    apply_offers,
    get_error,
    get_item_texts,
    get_notice_codes,
    import_items,
    import_question,
    import_source,
    parse_question,
)

STAGES = ["Egg", "Larva", "Pupa"]


@pytest.mark.parametrize(
    "text",
    [
        "Egg, Larva, Pupa",
        "Egg,Larva,Pupa,",
        '"Egg", "Larva", "Pupa"',
        "Egg; Larva; Pupa",
        "Egg -> Larva -> Pupa",
        "Egg⇒Larva⇒Pupa",
        "Egg　Larva　Pupa",
        "Egg・Larva・Pupa",
        "Egg\tLarva\tPupa\r\n",
        "1\t2\t3\nEgg\tLarva\tPupa",
        "No.\t1\t2\t3\nName\tEgg\tLarva\tPupa",
        "Insects\t\t\nEgg\tLarva\tPupa",
        "1. Egg 2. Larva 3. Pupa",
        "Insects\n①Egg　②Larva\n③Pupa",
        "1. Egg\n2. Larva\n3. Pupa\n4. ",
        "①Egg→②Larva→③Pupa",
        "(a) Egg, (b) Larva, (c) Pupa",
        'stages = [\n  "Egg",\n  "L\\u0061rva",\n  "Pupa"\n]',
    ],
)
def test_other_layouts_are_split_into_items(text):
    assert import_items(text) == STAGES
    assert get_notice_codes(text)


def test_a_line_is_split_at_its_likeliest_separator():
    assert import_items("1/4, 1/3, 1/2") == ["1/4", "1/3", "1/2"]
    assert import_items("1,000, 20,000, 300,000") == ["1,000", "20,000", "300,000"]
    assert import_items("Yes, / I / do.") == ["Yes,", "I", "do."]
    assert get_error("New York") == ("too_few_items", 1)
    assert get_error("![Egg](https://example.org/egg.png)") == ("too_few_items", 1)


@pytest.mark.parametrize(
    "text",
    [
        "＃将軍\n＠ｍｏｄｅ　insert\n家康\n＞1603年\n＝　秀忠\n家光",
        "## 将軍\n＠mode insert\n家康\n＞ 1603年\n= 秀忠\n家光",
    ],
)
def test_nonstandard_marks_are_normalized(text):
    assert import_question(text) == parse_question(
        "# 将軍\n@mode insert\n家康\n> 1603年\n= 秀忠\n家光"
    )
    assert "mark" in get_notice_codes(text)


def test_lines_that_all_start_with_a_full_width_hash_are_items():
    assert import_items("＃ド\n＃レ\n＃ファ") == ["＃ド", "＃レ", "＃ファ"]


def test_invisible_characters_make_no_items():
    assert import_items("a\u200b\n\u200b\n\xa0\nb\n\x1a") == ["a", "b"]


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("1\t0\t3 | * * *\n0 0 3 | * * *\n2 2 0 | * * 1", ""),
        ("@kind tiles\n1\t2\n3\t0", ""),
        ("# Eight\n1 2 3 / 4 5 6 / 7 0 8", "tiles"),
        ("@kind swap\n@size 3x3", "blocks"),
        ("@kind order\n1 0 | * 1\n0 1 | 1 *", "blocks"),
    ],
)
def test_boards_are_not_normalized(text, kind):
    result = read(text, default_kind=kind)
    assert (result.puzzle, result.notices) == (parse(text, kind), ())


def test_board_without_a_goal_is_an_error():
    text = "# Mine\n1 0 3\n0 0 3\n2 2 0"
    assert get_error(text) == ("goal_missing", 2)
    assert get_item_texts(apply_offers(text)["as_list"]) == [["1 0 3", "0 0 3", "2 2 0"]]


def test_equals_sign_in_a_calculation_produces_a_notice():
    assert get_notice_codes("x + 3 = 7\nx = 7 - 3\n= 4") == ["tie_sign"]
    assert import_items("x + 3 = 7\nx = 7 - 3\n\\= 4")[2] == "= 4"


def test_errors_use_input_line_numbers():
    error = import_source("Title\n\n@mode swap\n1. a\n\n2. b\n@mode insert").error
    assert (error.code, error.line, error.details["first"]) == ("setting_twice", 7, 3)
    assert get_error("\n\n1 0 | * 1\n\n0 0 * *") == ("no_bar", 5)
    assert get_error('\n"a\nb"\tnote\n' + "x" * 501 + "\tnote") == ("item_too_long", 4)


@pytest.mark.parametrize("separator", ["\n", ", ", "\t"])
def test_item_limit_is_enforced(separator):
    words = [f"w{number}" for number in range(1100)]
    assert len(import_items(separator.join(words[:1000]))) == 1000
    assert get_error(separator.join(words[:1001]))[0] == "too_many_items"
    assert get_error(separator.join(words))[0] == "too_many_items"


def test_list_far_past_the_limit_is_rejected_at_the_same_line():
    assert get_error("a\n" * 400_000) == get_error("a\n" * 1001) == ("too_many_items", 1001)


def test_pasted_moodle_export_is_rejected():
    assert get_error("::T::Order{>2 ALL\na\nb\n}") == ("moodle_pasted", None)


def test_embeds_import_no_heavy_module():
    heavy_modules = "{'openpyxl', 'chardet', 'markdown_it', 'xml'}"
    code = f"import sys, puzzle.formats.pages; sys.exit(len({heavy_modules} & set(sys.modules)))"
    subprocess.run([sys.executable, "-c", code], cwd=ROOT, check=True)


@pytest.mark.parametrize("separator", ["\n↓\n", "\n　⬇\ufe0f\n\n", " →\n", "\n→", "\n-> "])
def test_arrows_between_lines_are_removed(separator):
    text = separator.join(STAGES)
    assert (import_items(text), get_notice_codes(text)) == (list(STAGES), ["arrows"])
    assert get_item_texts(apply_offers(text)["keep_arrows"]) != [list(STAGES)]


@pytest.mark.parametrize(
    "lines", ["↓|↓|→", "↑|↓|←|→", "→ right|← left|↓ down", "a → b|b → c|c → d"]
)
def test_arrows_that_are_content_are_preserved(lines):
    assert import_items(lines.replace("|", "\n")) == lines.split("|")
