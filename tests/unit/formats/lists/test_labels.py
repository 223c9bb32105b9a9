"""Numbering and bullets in a list of lines, and the title and prompt above them."""

import pytest

from puzzle.kinds.cards.content import Item
from tests.unit.formats.helpers import (
    apply_offers,
    get_ambiguity_codes,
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
    "labels",
    [
        "1. |2. |3. ",
        "1.|2.|3.",
        "1.\t|2.\t|3.\t",
        "1.\xa0\xa0 |2.\xa0\xa0 |3.\xa0\xa0 ",
        "1) |2) |3) ",
        "1.) |2.) |3.) ",
        "(1) |(2) |(3) ",
        "[1] |[2] |[3] ",
        "1: |2: |3: ",
        "1 - |2 - |3 - ",
        "01. |02. |03. ",
        "1 |2 |3 ",
        "１　|２　|３　",
        "１．|２．|３．",
        "（１）|（２）|（３）",
        "1、|2、|3、",
        "1. |2) |３．",
        "1. |1. |1. ",
        "0. |1. |2. ",
        "7. |8. |9. ",
        "1. |2. |9. ",
        "1\\. |2\\. |3\\. ",
        "問1 |問2 |問3 ",
        "#1 |#2 |#3 ",
        "＃１　|＃２　|＃３　",
        "No. 1 |No. 2 |No. 3 ",
        "Step 1: |Step 2: |Step 3: ",
        "STEP1 |STEP2 |STEP3 ",
        "1st: |2nd: |3rd: ",
        "手順1：|手順2：|手順3：",
        "第1章 |第2章 |第3章 ",
        "1番目 |2番目 |3番目 ",
        "初代 |三代目 |十五代 ",
        "a. |b. |c. ",
        "A) |B) |C) ",
        "(a)\t|(b)\t|(c)\t",
        "ａ．|ｂ．|ｃ．",
        "i. |ii. |iii. ",
        "(I) |(II) |(III) ",
        "Ⅰ |Ⅱ |Ⅲ ",
        "ⅰ．|ⅱ．|ⅲ．",
        "一、|二、|三、",
        "（一）|（二）|（三）",
        "ア．|イ．|ウ．",
        "ア　|イ　|ウ　",
        "(ｱ)|(ｲ)|(ｳ)",
        "イ、|ロ、|ハ、",
        "（あ）|（い）|（う）",
        "㋐|㋑|㋒",
        "❶ |❷ |❸ ",
        "⑴|⑵|⑶",
        "ⓐ |ⓑ |ⓒ ",
        "⑲|⑳|㉑",
        "- |- |- ",
        "-|-|-",
        "* |* |* ",
        "- [ ] |- [x] |- [ ] ",
        "•\t|•\t|•\t",
        "\uf0b7\t|\uf0b7\t|\uf0b7\t",
        "●|●|●",
        "- 1. |- 2. |- 3. ",
        "\u200b1. |\ufeff2. \u200b|\u20603. ",
        "\t\t1. |\t\t2. |\t\t3. ",
    ],
)
def test_labels_are_stripped(labels):
    text = "\n".join(label + stage for label, stage in zip(labels.split("|"), STAGES, strict=True))
    result = import_source(text)
    assert import_question(text).items == tuple(map(Item, STAGES))
    assert {"numbering", "bullets"} & {notice.code for notice in result.notices}
    assert "keep_numbering" in apply_offers(text)
    assert (result.table, result.doubts) == (None, ())


@pytest.mark.parametrize(
    "lines",
    [
        "1.5 kg|2.5 kg|3.5 kg",
        "1.1 Cells|1.2 Tissues|1.3 Organs",
        "1-2|2-2|3-2",
        "1 - 1|2 - 1|3 - 1",
        "-5|-3|-1",
        "-x|-2x|-y",
        "-ing|-ed|-est",
        "+ 3|- 2|+ 7",
        "A. Lincoln|U. Grant|T. Roosevelt",
        "a.m.|b.c.|c.e.",
        "A: Hello|B: Hi|A: Bye",
        "1 cup|2 cups|3 cups",
        "1 Cup|2 Cups|3 Cups",
        "1 Samuel|2 Samuel",
        "1 000|2 000|3 000",
        "9:30|10:30|11:30",
        "1:00 Lunch|2:00 Maths|3:00 Home",
        "250 g flour|125 g butter|100 ml milk",
        "Mont Blanc (4808 m)|Snowdon (1085 m)|Scafell (978 m)",
        "1000 grams|1500 metres|2000 years",
        "1024 bytes|2048 bytes|4096 bytes",
        "1914 - 1918|1939 - 1945",
        "710年頃|794年頃|1185年頃",
        "0 0|0 1|1 0|1 1",
        "1: one|10: ten|100: hundred",
        "3. Oktober|9. November|24. Dezember",
        "1|2|3",
        "1.|2.|3.",
        "①|②|③",
        "1月|2月|3月",
        "1年生|2年生|3年生",
        "1st grade|2nd grade|3rd grade",
        "Step 1|Step 2|Step 3",
        "20代 就職|30代 結婚|60代 退職",
        "第一次世界大戦|第二次世界大戦",
        "一、二、三|四、五、六",
        "● new moon|○ full moon|● new moon again",
        "★|★★|★★★",
        '"Hello"|"Goodbye," she said|"Wait',
        "Title|Abstract|Introduction",
        "Name|Date|Signature",
        "def f(x):|y = x + 1|return y",
        "2(x+1)|＝2x+2|＝2+2x",
        "year, month|month, day|day, hour",
        "[1, 2]|[2, 3]",
        "a\u200bb|\u200fשלום|👩\u200d👧",
    ],
)
def test_content_that_resembles_labels_is_preserved(lines):
    assert import_items(lines.replace("|", "\n")) == lines.split("|")


def test_ambiguous_leading_numbers_produce_a_notice():
    assert get_notice_codes("1 egg\n2 larva\n3 pupa") == ["numbers_kept"]


def test_item_may_start_with_a_number_after_its_label():
    assert import_items("1.Mix\n2.3 eggs go in\n3.Bake") == ["Mix", "3 eggs go in", "Bake"]
    assert import_items("⑨5円\n⑩10円") == ["5円", "10円"]


def test_keep_numbering_preserves_labels():
    lines = ["A. Lincoln", "B. Harrison", "C. Coolidge"]
    assert import_items("\n".join(lines), keep_numbering=True) == lines


@pytest.mark.parametrize("text", ["2. Larva\n1. Egg\n3. Pupa", "イ Larva\nア Egg\nウ Pupa"])
def test_numbers_out_of_order_offer_sorting(text):
    assert get_error(text) == ("numbers_unsorted", 2)
    assert get_item_texts(apply_offers(text)["sort_numbers"]) == [STAGES]
    assert get_item_texts(apply_offers(text)["keep_numbering"]) == [text.split("\n")]
    assert import_items(text, sort_by=0) == STAGES
    assert import_items(text, keep_numbering=True) == text.split("\n")


def test_notes_and_ties_move_with_their_item():
    puzzle = import_question("2. b\n> second\n= 2. bb\n1. a\n3. c", sort_by=0)
    assert puzzle.items == (Item("a"), Item("b", "second"), Item("bb", tied=True), Item("c"))


@pytest.mark.parametrize(
    ("text", "line"), [("1. Cut the\nonions\n2. Fry\n3. Serve", 2), ("Egg\n2. Larva\n3. Pupa", 1)]
)
def test_unnumbered_line_in_a_numbered_list_is_an_error(text, line):
    assert get_error(text) == ("number_missing", line)


def test_lines_above_the_labels_are_title_and_prompt():
    puzzle = import_question("Butterflies:\nPut these in order.\n\n1. Egg\n2. Larva\n3. Pupa")
    assert puzzle == parse_question("# Butterflies\n@prompt Put these in order.\nEgg\nLarva\nPupa")
    assert import_question("# Insects\nEarliest first\n・Egg\n・Pupa").prompt == "Earliest first"


def test_header_choice_overrides_heading_detection():
    assert import_items("Start\n1. Egg\n2. Larva", header=False) == ["Start", "Egg", "Larva"]
    assert import_question("Insects\nEgg\nLarva", header=True).title == "Insects"
    assert get_ambiguity_codes("Insects\n\nEgg\nLarva\nPupa") == ["title"]
    assert get_item_texts(apply_offers("Insects\n\nEgg\nLarva\nPupa")["title"]) == [STAGES]


def test_a_repeated_number_is_a_tie():
    assert import_question("1位 a\n2位 b\n2位 c\n4位 d") == parse_question("a\nb\n= c\nd")
    assert import_question("Name\tRank\na\t1\nb\t2\nc\t2\nd\t4") == parse_question("a\nb\n= c\nd")


def test_puzzle_text_mixes_with_a_numbered_list():
    text = "# T\n@mode insert\n1. a\n> note\n= 2. b\n\\9. kept\n3. c"
    assert import_question(text) == parse_question("# T\n@mode insert\na\n> note\n= b\n9. kept\nc")
