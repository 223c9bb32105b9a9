"""Question sets, sentences, code and homework in the player."""

from playwright.sync_api import expect

from tests.browser.player_page import PlayerFactory, PlayerPage, encode_fragment, get_point
from tests.support import QUESTION_SET_TEXT

LIST_ANSWER = ["Printing press", "Steam engine", "Telephone"]
SENTENCE_ANSWER = ["yesterday", "I", "went", "to", "the", "library"]
CODE_ANSWER = ["total = 0", "for n in scores:", "    total += n"]


def get_zone_texts(player: PlayerPage, name):
    return player.root.locator(f"[data-zone={name}] .words").all_text_contents()


def select_from_bank(player: PlayerPage, texts, *, touch=False):
    """Move the pieces with `texts` from the bank to the answer, by clicks or, if `touch`, taps."""
    for text in texts:
        index = get_zone_texts(player, "bank").index(text)
        piece = player.root.locator("[data-zone=bank] [data-piece]").nth(index)
        if touch:
            piece.tap()
        else:
            piece.click()


def test_set_is_played_by_touch_resumed_summarized_and_retried(create_player: PlayerFactory):
    player = create_player(phone=True).open_puzzle(QUESTION_SET_TEXT)
    progress = player.root.locator("[data-progress]")
    player.get_button("More").tap()
    expect(player.root.locator("[data-action=edit]")).to_be_hidden()
    player.press_keys("Escape")
    check_point = get_point(player.get_button("Check"))
    select_from_bank(player, [*LIST_ANSWER, "Time machine"], touch=True)
    player.click_action("check")
    assert get_point(player.get_button("Check")) == check_point
    expect(player.root.locator(".reasons")).to_contain_text("It has not been invented")
    expect(player.root.locator(".facts")).to_contain_text("75%")
    assert player.get_axe_violations() == []
    player.get_item("Time machine").tap()
    player.click_action("check")
    player.expect_state("solved")
    player.click_action("next")
    select_from_bank(player, SENTENCE_ANSWER[:3], touch=True)
    player.reload_page()
    expect(progress).to_have_text("2/3")
    assert get_zone_texts(player, "answer") == SENTENCE_ANSWER[:3]
    select_from_bank(player, SENTENCE_ANSWER[3:], touch=True)
    player.click_action("next")
    select_from_bank(player, CODE_ANSWER[:2], touch=True)
    assert player.get_axe_violations() == []
    player.click_action("next")
    expect(player.root.locator("[data-score]")).to_have_text("89%")
    player.get_button("More").tap()
    expect(player.root.locator("[data-action=edit]")).to_be_visible()
    player.press_keys("Escape")
    assert [event["question"] for event in player.get_events("solved")] == [2]
    assert player.get_axe_violations() == []

    player.click_button("Try the ones I missed")
    for number, answer in enumerate((LIST_ANSWER, CODE_ANSWER), start=1):
        expect(progress).to_have_text(f"{number}/2")
        select_from_bank(player, answer, touch=True)
        player.click_action("next")
    expect(player.root.locator("[data-score]")).to_have_text("100%")
    assert [round(event["score"], 2) for event in player.get_events("finished")] == [0.89]


def test_sentence_is_built_by_drag_and_keyboard(player: PlayerPage):
    player.open_puzzle("@kind sentence\nThe cat sat down.\n@extra sit")
    answer, bank = (player.root.locator(f"[data-zone={name}]") for name in ("answer", "bank"))
    bank_points = {
        word: get_point(player.get_item(word)) for word in get_zone_texts(player, "bank")
    }
    player.drag_mouse(bank_points["sat"], get_point(answer))
    assert get_point(player.get_item("cat")) == bank_points["cat"]
    player.drag_mouse(bank_points["cat"], get_point(player.get_item("sat"), x_fraction=0.1))
    player.drag_mouse(bank_points["sit"], get_point(answer, x_fraction=0.9))
    assert get_zone_texts(player, "answer") == ["cat", "sat", "sit"]
    expect(player.get_item("sit")).to_have_attribute("data-misplaced", "")
    player.drag_mouse(get_point(player.get_item("sit")), get_point(bank))
    assert get_point(player.get_item("sit")) == bank_points["sit"]

    for word in ("down", "the"):
        player.get_item(word).focus()
        player.press_keys("Enter")
    expect(player.live_region).to_contain_text("put the after down")
    player.press_keys("Home", *["ArrowRight"] * 3, "Space", "Home", "Space")
    player.expect_state("solved")
    expect(answer).to_have_text("thecatsatdown.", ignore_case=True)


def test_sentence_runs_right_to_left_and_long_code_wraps_in_card(create_player: PlayerFactory):
    player = create_player(phone=True).open_puzzle("@kind sentence\nDNA هو جزيء طويل")
    select_from_bank(player, ["DNA", "هو"], touch=True)
    assert get_point(player.get_item("DNA"))[0] > get_point(player.get_item("هو"))[0]
    long_line = "    print('![not](a picture)', " + "many, " * 20 + ")"
    player.open_puzzle(f"```\nif x:\n{long_line}\n```")
    card = player.pieces.nth(get_zone_texts(player, "bank").index(long_line))
    assert card.evaluate("card => card.scrollWidth <= card.clientWidth")
    assert player.page.evaluate("document.documentElement.scrollWidth") == 375
    assert get_zone_texts(player, "answer") == []


def test_homework_hides_site_controls_and_isolates_pupils(player: PlayerPage):
    route = encode_fragment("@homework on\n@tries 2\n@kind sentence\none two three")

    def start_homework(name):
        player.page.locator("input[name=pupil]").fill(name)
        player.click_action("start")

    player.open_route(route).click_action("start")
    expect(player.root.get_by_role("alert").first).to_have_text("Type your name.")
    assert player.get_axe_violations() == []
    start_homework("Pupil 1")
    visible_controls = player.page.locator("a:visible, button:visible").all_inner_texts()
    assert visible_controls == [
        "Back",
        "Not Pupil 1?",
        "Undo",
        "Redo",
        "Restart",
        "Check",
        "Finish",
    ]
    select_from_bank(player, ["two", "one"])
    player.click_action("check")
    player.click_action("restart")
    player.reload_page()
    expect(player.get_stat("tries")).to_have_text("1")
    select_from_bank(player, ["three"])
    player.click_action("check")
    player.expect_state("shown")
    assert get_zone_texts(player, "answer") == ["one", "two", "three"]
    player.click_action("next")
    player.click_action("hand-in")
    code_element = player.root.locator("[data-result-code]")
    submitted_code = code_element.inner_text()
    assert player.click_copy_button("Copy code") == submitted_code
    expect(player.reload_page().root.locator("[data-result-code]")).to_have_text(submitted_code)
    assert player.get_axe_violations() == []

    new_tab = player.open_new_tab().open_route(route)
    expect(new_tab.root).not_to_contain_text(submitted_code)
    start_homework("Pupil 2")
    assert (get_zone_texts(player, "answer"), player.get_stat("tries").inner_text()) == ([], "2")
    player.click_action("change-pupil")
    start_homework("pupil 1")
    player.click_action("choose-save")
    expect(code_element).to_have_text(submitted_code)


def test_shared_file_opens_on_front_page_with_large_pictures(create_player: PlayerFactory):
    player = create_player(phone=True).open_route()
    pictures = "\n".join(f"![{name}](narabe:{name})" for name in ("fuji", "koi", "town"))
    file_payload = {"name": "a.txt", "mimeType": "text/plain", "buffer": pictures.encode()}
    player.page.locator(".opener input").set_input_files(file_payload)
    expect(player.pieces).to_have_count(3)
    assert player.reload_page().pieces.first.bounding_box()["height"] > 150
    for slot, name in enumerate(("fuji", "koi")):
        if player.pieces.nth(slot).get_by_alt_text(name).count() == 0:
            player.root.get_by_alt_text(name).locator("../..").tap()
            player.pieces.nth(slot).tap()
    player.expect_state("solved")
