"""The editor and My puzzles."""

import base64
import io
import re

from openpyxl import Workbook
from PIL import Image
from playwright.sync_api import expect

from puzzle.core.markup import parse_spans
from puzzle.formats import link
from puzzle.formats.text import write
from tests.browser.database import read_database
from tests.browser.editor import EditorComponent, create_photo
from tests.browser.hosting import SiteServer
from tests.browser.player_page import (
    PlayerFactory,
    PlayerPage,
    create_numbered_list,
    encode_fragment,
    get_point,
)

YEAR_TABLE = "Event\tYear\nMoon landing\t1969\nFirst flight\t1903\nSputnik\t1957"


def test_list_pasted_over_sample_creates_new_draft_with_playable_link(
    create_player: PlayerFactory, site: SiteServer
):
    player = create_player()
    editor = EditorComponent(player)
    for items in (["a", "b"], ["Spring", "Summer", "Autumn"]):
        player.open_route().click_button("Edit this list")
        expect(editor.cards).to_have_count(15)
        expect(player.page.get_by_label("Instruction")).not_to_have_value("")
        editor.paste_text("\n".join(items))
        expect(editor.cards).to_have_text(items)
    url = player.click_copy_button("Copy link")
    assert len(editor.get_draft_keys()) == 2
    recipient = create_player().open_route(url.removeprefix(site.url))
    recipient.sort_items(items)
    recipient.expect_state("solved")
    draft_url = player.page.url
    player.click_button("Play")
    player.click_button("Edit this list")
    expect(player.page).to_have_url(re.compile("#edit/"))
    editor.title.fill("Seasons")
    expect(player.page).to_have_url(draft_url)
    assert not site.get_requests("files.pack")


def test_numbering_removal_is_undoable_and_errors_name_line(
    player: PlayerPage, editor: EditorComponent
):
    editor.textarea.press_sequentially("1. Egg\n2. Larva")
    assert write(editor.get_linked_document()) == "Egg\nLarva"
    editor.report.get_by_role("button", name="Undo").click()
    assert write(editor.get_linked_document()) == "1. Egg\n2. Larva"
    editor.paste_text("Wash\nDry", "<ol><li>Wash</li><li>Dry</li></ol>")
    expect(editor.cards).to_have_text(["Wash", "Dry"])
    for text, expected_error in [
        (create_numbered_list(1001), "Line 1001: a list can have at most 1,000 items"),
        ("1 0 3\n0 0 3\n2 2 0", "goal"),
        ("a\nb\n@mdoe insert", "Line 3: unknown setting; did you mean @mode"),
    ]:
        editor.paste_text(text)
        player.click_button("Play")
        expect(player.page.locator(".desk")).to_contain_text(expected_error)
    player.reload_page()
    expect(editor.textarea).to_have_value("a\nb\n@mdoe insert")


def test_table_import_prompts_for_order_and_grid_changes_choices(
    player: PlayerPage, editor: EditorComponent
):
    editor.paste_text(YEAR_TABLE)
    player.click_button("Copy link")
    expect(editor.toolbar_error).to_contain_text("First choose")
    assert player.get_axe_violations() == []
    player.click_button("Sort by “Year”")
    expect(editor.cards).to_have_text(["First flight", "Sputnik", "Moon landing"])
    player.click_button("Sort by Year")
    expect(editor.cards).to_have_text(["Moon landing", "Sputnik", "First flight"])
    player.click_button("Join Year to the items")
    expect(editor.cards.first).to_have_text("Moon landing 1969")
    player.click_button("Items: take the items from Year")
    expect(editor.cards).to_have_text(["1969", "1957", "1903"])
    player.click_button("Note: take the items from Event")
    editor.paste_text("Apollo ", keys="Control+Home")
    items = editor.get_linked_document().questions[0].items
    assert [item.text for item in items] == ["Apollo Moon landing", "Sputnik", "First flight"]


def test_cards_edit_all_item_syntax_and_share_undo_history_with_textarea(
    player: PlayerPage, editor: EditorComponent
):
    page = player.page
    editor.paste_text("- お茶を飲む\n- two\n- three")
    editor.cards.first.click()
    page.get_by_label("Reading of 茶").press_sequentially("ちゃ")
    page.get_by_label("Note, shown").press_sequentially("a note")
    assert player.get_axe_violations() == []
    player.click_button("Move down")
    page.get_by_label("Either order").check()
    player.click_button("Add a distractor")
    page.keyboard.type("none")
    page.get_by_label("Why it does not belong").fill("why")
    expected_text = "two\n= お茶《ちゃ》を飲む\n> a note\nthree\n@extra none\n> why"
    expect(editor.textarea).to_have_value(expected_text)
    editor.cards.last.click()
    drag_handles = page.locator(".cards .card-grip")
    player.page.mouse.move(*get_point(drag_handles.nth(2)))
    player.page.mouse.down()
    player.page.mouse.move(*get_point(drag_handles.first), steps=3)
    player.page.mouse.up()
    expect(editor.cards.first).to_have_text("three")
    editor.textarea.press("Control+Home")
    page.keyboard.type("x")
    player.press_keys("Control+z", "Control+z")
    expect(editor.textarea).to_have_value(expected_text)
    player.press_keys("Control+Shift+z")
    expect(editor.cards.first).to_have_text("three")


def test_photos_are_resized_and_stripped_of_metadata(player: PlayerPage, editor: EditorComponent):
    editor.choose_files(
        "Add pictures", {f"{colour}.jpg": create_photo(colour) for colour in ("red", "blue")}
    )
    expect(editor.cards.locator("img")).to_have_count(2)
    editor.textarea.press("Control+End")
    player.page.keyboard.type("\nGreen")
    expect(editor.cards.last).to_have_text("Green")
    editor.cards.last.click()
    editor.choose_files("Choose a picture", {"g.jpg": create_photo("green")})
    expect(editor.textarea).to_have_value(re.compile(r"!\[\]\(photo:3\) Green$"))
    editor.choose_files("Add pictures", {"bad.jpg": b"no picture"})
    expect(editor.toolbar_error).to_contain_text("bad.jpg")
    player.reload_page()
    for item, channel in zip(
        editor.get_linked_document().questions[0].items, (0, 2, 1), strict=True
    ):
        data = base64.b64decode(next(parse_spans(item.text)).source.partition(",")[2])
        picture = Image.open(io.BytesIO(data))
        assert (picture.size, b"Secret" in data) == ((400, 300), False)
        assert picture.getpixel((0, 0))[channel] > 100


def test_worksheet_imports_as_set_with_editable_questions(
    player: PlayerPage, editor: EditorComponent
):
    editor.paste_text(
        "\n".join(
            f"{number}. 問{number}です。\tHope has {number} red hats." for number in range(1, 21)
        )
    )
    assert [question.KIND for question in editor.get_linked_document().questions] == [
        "sentence"
    ] * 20
    assert player.get_axe_violations() == []
    editor.questions.nth(1).click()
    first_word = player.page.locator(".pieces button").first
    original_text = first_word.text_content()
    first_word.click()
    expect(first_word).not_to_have_text(original_text)
    player.click_button("hats: join to the piece before")
    player.click_button("Add another right answer")
    player.page.keyboard.type("2 red hats has Hope.")
    editor.open_options()
    player.page.get_by_label("Marking").select_option("check")
    player.page.get_by_label("Change the options of").select_option("one")
    player.page.get_by_label("Checks before").fill("2")
    toolbar = player.page.get_by_role("group", name="The question on view")
    for name in ("Duplicate", "Earlier", "Earlier", "Later", "Later", "Later", "Delete"):
        toolbar.get_by_role("button", name=name).click()
    player.click_button("Add a question")
    player.click_button("Copy link")
    expect(editor.toolbar_error).to_have_text("Question 21 is not finished yet.")
    player.page.get_by_label("Kind of question").select_option("code")
    editor.paste_text("# sum\nfor n in ns:\n    total += n")
    questions = editor.get_linked_document().questions
    assert {question.feedback for question in questions} == {"check"}
    assert [question.max_attempts for question in questions[:3]] == [None, 2, None]
    assert questions[1].summarize_body()["also"][0][:2] == ["2", "red hats"]
    assert questions[20].summarize_body()["items"] == ["# sum", "for n in ns:", "    total += n"]


def test_options_persist_to_next_quiz_and_checked_link_hides_answer(create_player: PlayerFactory):
    player = create_player().open_route("#edit")
    editor = EditorComponent(player)
    editor.paste_text("a\nb\nc")
    editor.open_options()
    player.page.get_by_label("Marking").select_option("check")
    player.page.get_by_label("Items to ask").press_sequentially("All")
    assert write(editor.get_linked_document()) == "@feedback check\na\nb\nc"
    player.open_route("#edit")
    expect(player.page.locator(".options > summary")).to_contain_text("Only on Check")
    player.open_route("#edit/" + encode_fragment("@feedback check\nx\ny")[1:])
    expect(player.page.locator(".editor")).to_contain_text("once you have finished")
    player.open_route("#edit/" + encode_fragment("@feedback check\na\nb\nc")[1:])
    expect(editor.cards).to_have_count(3)


def test_copy_link_uses_and_reports_last_share_mode(player: PlayerPage, editor: EditorComponent):
    status = player.page.locator(".editor-bar .status")
    editor.paste_text("a\nb\nc")
    player.click_button("Share")
    player.page.get_by_role("radio", name="Homework").check()
    player.page.locator("dialog").get_by_label("Checks before").select_option("2")
    homework_url = player.page.get_by_label("Link", exact=True).input_value()
    player.press_keys("Escape")
    assert player.reload_page().click_copy_button("Copy link") == homework_url
    expect(status).to_contain_text("homework link")
    player.click_button("Share")
    player.page.get_by_role("radio", name="Practice").check()
    player.press_keys("Escape")
    assert write(editor.get_linked_document()) == "a\nb\nc"
    expect(status).to_contain_text("practice link")
    player.click_button("Undo")
    assert player.click_copy_button("Copy link") == homework_url
    editor.title.fill("Only tried")
    player.click_button("Play")
    assert sum("results" in key for key in read_database(player.page)) == 1
    player.page.go_back()
    player.click_button("Print")  # The homework player has no Print or Projector button.
    expect(player.page.locator(".sheet .key li span")).to_have_text(["a", "b", "c"])
    player.press_keys("Escape")
    player.click_button("Projector")
    expect(player.page.locator(".projection li")).to_have_count(3)
    player.open_route("#design")
    expect(player.page.locator(".options > summary")).to_have_text("Options")


def test_pasted_link_opens_set_and_sentences_merge_into_list(
    player: PlayerPage, editor: EditorComponent
):
    sentences = [f"We saw {number} birds." for number in range(100)]
    editor.paste_text(
        player.base_url
        + encode_fragment("".join(f"##\n@kind sentence\n{sentence}\n" for sentence in sentences))
    )
    expect(editor.questions).to_have_count(100)
    player.click_button("Make these sentences one list")
    expect(editor.cards).to_have_text(sentences)


def create_workbook():
    workbook = Workbook()
    workbook.active.title = "Planets"
    for row in (["Name", "Order"], ["Mercury", 1], ["Venus", 2], ["Earth", 3]):
        workbook.active.append(row)
    workbook.create_sheet("Stages").append(["Egg", "Larva", "Adult"])
    data = io.BytesIO()
    workbook.save(data)
    return data.getvalue()


def test_files_import_and_invalid_file_reports_error_without_changing_draft(
    player: PlayerPage, editor: EditorComponent
):
    editor.open_file("book.xlsx", create_workbook())
    player.page.get_by_label("This workbook has 2 sheets").select_option(label="Stages")
    expect(editor.report).to_contain_text("Larva")
    assert editor.get_draft_keys() == []
    player.click_button("Use 2 sheets as one set")
    expect(editor.questions).to_have_text([re.compile("^Planets"), re.compile("^Stages")])
    editor.open_file("eras.txt", "奈良時代\r\n平安時代\r\n".encode("cp932"))
    expect(editor.cards).to_have_text(["奈良時代", "平安時代"])
    assert len(editor.get_draft_keys()) == 2
    editor.open_file("summer.txt", "printemps\nété\nautomne".encode())
    player.page.get_by_label("try another encoding").select_option("cp1252")
    expect(editor.cards.nth(1)).to_have_text("Ã©tÃ©")
    editor.paste_text("::Stages::Put them in order{>3 ALL\nEgg\nLarva\nAdult\n}")
    expect(editor.title).to_have_value("Stages")
    for name, data, expected_error in [
        ("a.txt", b"", "empty"),
        ("a.pdf", b"%PDF-1.7\n", "this is a PDF"),
        ("a.xlsx", create_workbook()[:900], "cut off or damaged"),
        ("a.txt", b"a\n" * 2**20, "limit of 1 MB"),
    ]:
        editor.open_file(name, data)
        expect(editor.toolbar_error).to_contain_text(expected_error)
        expect(editor.textarea).to_have_value("Egg\nLarva\nAdult")


def test_slow_import_is_cancellable_and_tiles_accept_size_and_photo(
    player: PlayerPage, editor: EditorComponent
):
    player.page.get_by_label("Kind of question").select_option("tiles")
    player.page.get_by_role("combobox", name="Rows").select_option("3")
    data = io.BytesIO()
    Image.effect_mandelbrot((800, 600), (-2, -1, 1, 1), 50).save(data, "JPEG")
    editor.choose_files("Use your own picture", {"detailed.jpg": data.getvalue()})
    expect(player.page.locator(".tiles-panel [data-picture=shown] [data-piece]")).to_have_count(11)
    player.page.evaluate("() => { File.prototype.arrayBuffer = () => new Promise(() => {}) }")
    editor.open_file("slow.txt", b"a\nb")
    expect(player.page.get_by_role("progressbar")).to_be_visible()
    player.click_button("Cancel")
    [tiles] = editor.get_linked_document().questions
    assert (tiles.size, tiles.picture[:15]) == ((3, 4), "data:image/jpeg")
    expect(player.page.locator(".editor-bar .status")).to_contain_text("send a file instead")


def test_my_puzzles_copies_links_merges_deletes_and_backs_up(create_player: PlayerFactory):
    player = create_player().open_route("#edit")
    editor = EditorComponent(player)
    titles = player.page.locator(".drafts h2")
    editor.title.fill("Mine")
    editor.paste_text("a\nb")
    player.page.get_by_role("link", name="My puzzles").click()
    assert (
        write(link.decode(player.click_copy_button("Copy link: Mine").partition("#")[2]))
        == "# Mine\na\nb"
    )
    player.click_button("Duplicate: Mine")
    player.click_button("Delete: Mine")
    expect(titles).to_have_text(["Mine (copy)"])
    player.page.go_back()
    player.click_button("Undo")
    expect(editor.title).to_have_value("Mine")
    player.page.go_forward()
    expect(player.page.locator(".backup")).to_contain_text("2 puzzles are in no backup")
    with player.page.expect_download() as download:
        player.click_button("Save a backup")
    expect(player.page.locator(".unsafe")).to_have_count(0)
    for name in ("Mine", "Mine (copy)"):
        player.page.get_by_label(f"Put in a set: {name}", exact=True).check()
    assert player.get_axe_violations() == []
    player.click_button("Make a set of these 2")
    assert [question.title for question in editor.get_linked_document().questions] == [
        "Mine",
        "Mine (copy)",
    ]

    other_device = create_player().open_route("#mine")
    for data, expected_status in [
        (b"[" * 100_000, "not a Narabe backup"),
        (download.value.path().read_bytes(), "updated 2 puzzles"),
        (download.value.path().read_bytes(), "here already"),
    ]:
        EditorComponent(other_device).choose_files("Restore a backup", {"b.json": data})
        expect(other_device.page.locator(".mine > .status")).to_contain_text(expected_status)
    other_device.click_button("Play: Mine")
    expect(other_device.pieces).to_have_count(2)
