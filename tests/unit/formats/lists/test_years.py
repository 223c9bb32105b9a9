"""Years in a list of lines: moving them to notes, tying equal ones, and sorting by them."""

import pytest

from puzzle.kinds.cards.content import Item
from tests.unit.formats.helpers import (
    apply_offers,
    get_ambiguity_codes,
    get_item_texts,
    import_items,
    import_notes,
    import_question,
    import_source,
)


@pytest.mark.parametrize(
    ("line", "item", "note"),
    [
        ("1914 War begins", "War begins", "1914"),
        ("1939–45: War again", "War again", "1939–45"),
        ("44 BC - Caesar dies", "Caesar dies", "44 BC"),
        ("紀元前221年　秦の統一", "秦の統一", "紀元前221年"),
        ("710年平城京", "平城京", "710年"),
        ("Moon landing (1969)", "Moon landing", "1969"),
        ("1603年に江戸幕府を開く", "江戸幕府を開く", "1603年"),
        ("Salt Road (1931 film)", "Salt Road", "1931 film"),
        ("Ann Alder, 1901-05 (Green)", "Ann Alder", "1901-05 (Green)"),
        ("明治元年 五箇条の御誓文", "五箇条の御誓文", "明治元年"),
        ("大政奉還　1867年", "大政奉還", "1867年"),
    ],
)
def test_years_become_notes_and_an_offer_reverts_it(line, item, note):
    text = f"1066 Hastings\n{line}"
    assert import_question(text).items[1] == Item(item, note)
    assert get_item_texts(apply_offers(text)["years_back"]) == [text.split("\n")]


def test_possible_amounts_become_notes_only_on_request():
    text = "645 reform\n710 new capital"
    assert import_items(text) == text.split("\n")
    assert get_item_texts(apply_offers(text)["years_hidden"]) == [["reform", "new capital"]]


def test_equal_years_tie():
    text = "1914 War\n1945 Yalta\n1945 Potsdam\nCold War"
    assert [item.tied for item in import_question(text).items] == [False, False, True, False]
    assert not any(item.tied for item in apply_offers(text)["untie"].puzzle.questions[0].items)


def test_unsorted_years_are_ambiguous():
    text = "1969 Moon\n1903 Flight\n1957 Sputnik"
    assert (get_ambiguity_codes(text), import_items(text)) == (
        ["sort"],
        ["Moon", "Flight", "Sputnik"],
    )
    assert get_item_texts(apply_offers(text)["sort"]) == [["Flight", "Sputnik", "Moon"]]
    assert apply_offers(text)["keep_order"].doubts == ()
    assert get_ambiguity_codes("1969 Moon\n1957 Sputnik\n1903 Flight") == []


def test_years_are_not_offered_where_there_are_none():
    result = import_source("1 cup\n2 cups", years_as_notes=True, column=3, sort_by=0)
    assert result.offers == ()
    assert import_notes("1 cup\n2 cups", years_as_notes=True) == ["", ""]
