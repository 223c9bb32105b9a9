"""Imports that the editor reads or renders in parts, and a draft that it must not store."""

from playwright.sync_api import expect

from tests.browser.editor import EditorComponent
from tests.browser.player_page import PlayerPage


def test_every_card_of_a_long_list_is_rendered_after_an_undo_and_a_redo(player: PlayerPage):
    editor = EditorComponent(player.open_route("#edit"))
    faces = player.page.locator(".cards .card-face")
    items = [f"stage {'abcdefghij'[number % 10]}{number}" for number in range(1000)]
    editor.paste_text("\n".join(items))
    expect(faces).to_have_text(items)
    editor.paste_text("\n".join(reversed(items)))
    expect(faces.first).to_have_text(items[-1])
    player.click_button("Undo")
    expect(faces).to_have_text(items)
    player.click_button("Redo")
    expect(faces).to_have_text(items[::-1])


def test_batches_of_a_bank_are_offered_one_at_a_time(player: PlayerPage):
    editor = EditorComponent(player.open_route("#edit"))
    notes = "".join(f"Day {number}\tIt rains on day {number}.\n" for number in range(1, 103))
    editor.open_file("deck.txt", f"#separator:tab\n{notes}".encode())
    editor.report.locator("[name=sheet]").select_option(label="deck 101–102")
    expect(editor.report.locator(".sample")).to_contain_text("101")
    expect(editor.report.get_by_role("button", name="as one set")).to_have_count(0)
    editor.report.locator(".primary").click()
    expect(player.page.locator(".questions .card-face")).to_have_count(2)


def test_source_lines_scroll_to_an_error(player: PlayerPage):
    editor = EditorComponent(player.open_route("#edit"))
    lines = [f"{number}. Stage {number}" for number in range(1, 35)]
    editor.open_file("stages.txt", "\n".join([*lines, "3. Late", "36. Last"]).encode())
    error_line = editor.report.locator("[data-error]")
    expect(error_line).to_contain_text("3. Late")
    expect(error_line).to_be_in_viewport()


def test_blank_board_is_not_stored(player: PlayerPage):
    editor = EditorComponent(player.open_route("#design"))
    text_box = player.page.locator("#editor-box")
    expect(player.page.locator(".designer")).to_be_visible()
    player.click_button("Remove the last row")
    expect(player.page).not_to_have_url(f"{player.page.url.partition('#')[0]}#design")
    assert len(editor.get_draft_keys()) == 1
    player.click_button("Undo")
    expect(player.page).to_have_url(f"{player.page.url.partition('#')[0]}#edit")
    expect(text_box).not_to_be_empty()
    assert not editor.get_draft_keys()
