"""Setting an answer key on the editor's cards, with no syntax."""

from playwright.sync_api import expect

from puzzle.formats.text import write
from tests.browser.editor import EditorComponent
from tests.browser.player_page import PlayerPage

FOLLOWS_ALL = "Must come after every card above"


def test_dependencies_are_ticked_previewed_and_survive_edits(
    player: PlayerPage, editor: EditorComponent
):
    page = player.page
    editor.paste_text("Boil\nCook\nChop\nFry\nServe")
    for text in ("Chop", "Fry"):
        editor.open_card(text)
        page.get_by_label(FOLLOWS_ALL).uncheck()
    page.get_by_role("checkbox", name="Chop").check()
    page.get_by_text("See the other right orders").click()
    order = page.locator(".order-preview li")
    expect(order).to_have_text(["Boil", "Chop", "Cook", "Fry", "Serve"])
    for _ in range(4):
        player.click_button("Next order")
    expect(page.locator(".order-preview")).to_contain_text("Right order 6 of 6")
    expect(order).to_have_text(["Chop", "Fry", "Boil", "Cook", "Serve"])
    assert player.get_axe_violations() == []
    player.click_button("Move up")
    expect(editor.toolbar_error).to_contain_text("“Fry” must come after “Chop”")
    editor.open_card("Chop")
    player.click_button("Move up")
    expect(editor.cards).to_have_text(["Boil", "Chop", "Cook", "Fry", "Serve"])
    assert editor.get_dependencies() == [[], [], [1], [2], [3, 4]]
    editor.textarea.press("Control+Home")
    page.keyboard.type("Shop\n")
    expect(editor.cards).to_have_count(6)
    assert editor.get_dependencies() == [[], [1], [], [2], [3], [4, 5]]
    assert "Fry\n@depends 3" in editor.textarea.input_value()
    editor.open_card("Boil")
    player.click_button("Delete")
    assert editor.get_dependencies() == [[], [], [1], [2], [3, 4]]
    player.click_button("Undo")
    assert editor.get_dependencies() == [[], [1], [], [2], [3], [4, 5]]


def test_code_blocks_are_joined_split_paired_and_indented(
    player: PlayerPage, editor: EditorComponent
):
    page = player.page
    page.get_by_label("Kind of question").select_option("code")
    editor.paste_text("for x in xs:\n    t += x\n    n += 1\nprint(t)")
    editor.open_card("print(t)")
    player.click_button("Join to the block above")
    player.click_button("Join to the block above")
    expect(editor.cards).to_have_count(2)
    player.click_button("Split before “print(t)”")
    player.click_button("Add a wrong version")
    page.get_by_label("Text", exact=True).fill("print(x)")
    page.get_by_label("Why it does not belong").press_sequentially("only the last")
    page.get_by_label("Pupils set the indentation").check()
    assert player.get_axe_violations() == []
    editor.open_card("print(t)")
    player.click_button("Move up")
    player.reload_page()
    [code] = editor.get_linked_document().questions
    assert [item.text for item in code.items] == [
        "for x in xs:",
        "print(t)",
        "    t += x\n    n += 1",
    ]
    assert [(card.text, card.note, card.partner) for card in code.distractors] == [
        ("print(x)", "only the last", 1)
    ]
    assert code.is_indentable


def test_sentence_gets_slash_fixed_text_and_shorter_answer(
    player: PlayerPage, editor: EditorComponent
):
    page = player.page
    page.get_by_label("Kind of question").select_option("sentence")
    editor.textarea.fill("I / think / that / he / she / left.")
    player.click_button("Keep the slash before she as text")
    page.get_by_text("Fixed text before and after").click()
    player.click_button("Make the first piece fixed")
    player.click_button("Make the last piece fixed")
    page.get_by_label("Fixed text after the pieces").fill("left early.")
    player.click_button("Add another right answer")
    page.get_by_role("checkbox", name="that").uncheck()
    page.get_by_role("checkbox", name="think").click()
    expect(editor.toolbar_error).to_contain_text("at least 2 pieces")
    expect(page.get_by_role("checkbox", name="think")).to_be_checked()
    assert player.get_axe_violations() == []
    summary = editor.get_linked_document().questions[0].summarize_body()
    assert summary["items"] == ["think", "that", "he/she"]
    assert summary["also"] == [["think", "he/she"]]
    assert (summary["prefix"], summary["suffix"]) == ("I", "left early.")


def test_formulas_are_offered_drawn_and_validated(player: PlayerPage, editor: EditorComponent):
    editor.textarea.fill("Pay $5\nGet $10")
    expect(editor.cards).to_have_count(2)
    expect(editor.notices).to_have_count(0)
    editor.textarea.fill("$x^2$\n$\\farc{1}{2}$")
    player.click_button("Show them as formulas")
    expect(editor.cards.locator("math")).to_have_count(1)
    expect(editor.question_error).to_contain_text("Line 2")
    player.click_button("Add a question")
    editor.textarea.fill("a\nb")
    player.click_button("Share")
    expect(editor.toolbar_error).to_contain_text("\\farc")
    expect(player.page.locator("dialog[open]")).to_have_count(0)
    expect(editor.questions.locator("math")).to_have_count(1)
    editor.questions.first.click()
    editor.textarea.fill("$x^2$\n$\\frac{1}{2}$")
    expect(editor.question_error).to_be_empty()
    assert player.get_axe_violations() == []
    assert "@math on" in write(editor.get_linked_document())


def test_worksheet_without_a_key_is_blocked_until_ordered_and_confirmed(
    player: PlayerPage, editor: EditorComponent
):
    page = player.page
    editor.paste_text("1. I ( to / am / want / be ) a doctor.\n2. We ( to / went / the ) park.")
    expect(editor.questions).to_contain_text(["Not in order yet"] * 2)
    player.click_button("Copy link")
    expect(editor.toolbar_error).to_have_text("Question 1 is not finished yet.")
    editor.open_card("am")
    page.get_by_label("A distractor").check()
    editor.open_card("want")
    player.click_button("Move up")
    expect(editor.cards).to_have_text(["want", "to", "be", "am"])
    assert player.get_axe_violations() == []
    player.click_button("This order is right")
    player.click_button("Play")
    expect(editor.toolbar_error).to_have_text("Question 2 is not finished yet.")
    player.reload_page()
    editor.questions.last.click()
    editor.open_card("went")
    player.click_button("Move up")
    player.click_button("This order is right")
    first, second = (puzzle.summarize_body() for puzzle in editor.get_linked_document().questions)
    assert (first["items"], first["extras"]) == (["want", "to", "be"], ["am"])
    assert second["items"] == ["went", "to", "the"]
