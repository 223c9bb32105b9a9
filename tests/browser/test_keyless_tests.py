"""Tests whose link holds no answers, from Share to the marks and the answers' page."""

from playwright.sync_api import expect

from puzzle.export.homework import build_redirect_page
from puzzle.formats import link
from puzzle.formats.text import parse
from tests.browser.editor import EditorComponent
from tests.browser.player_page import PlayerFactory, PlayerPage, encode_fragment

QUIZ = """# Unit 3
## Oldest first
Printing press
> 1450
Telephone
Internet
## Say where you went
@kind sentence
Yesterday I went home.
@extra go
## Loop
@indent on
```
for x in xs:
    print(x)
```"""


def append_items(player: PlayerPage, *texts):
    for text in texts:
        player.get_item(text).click()


def expect_no_feedback(player: PlayerPage):
    selector = "[data-action=check], [data-score], [data-right], [data-stat=last_check]"
    expect(player.root.locator(selector)).to_have_count(0)
    expect(player.root).not_to_contain_text("%")


def test_test_is_shared_answered_graded_and_explained(create_player: PlayerFactory):
    teacher = create_player()
    page = teacher.page
    teacher.open_route("#edit/" + encode_fragment(QUIZ)[1:]).click_button("Share")
    page.get_by_role("radio", name="Test").check()
    page.get_by_label("Classes for pupils").fill("2-1、2-2")
    expect(page.locator("dialog [data-action=copy]:visible")).to_have_count(0)
    expect(page.locator("dialog .qr")).to_be_hidden()
    teacher.click_button("Close")
    teacher.click_button("Copy link")  # It opens Share too, until the copy is saved.
    expect(page.get_by_role("button", name="Save my copy")).to_be_focused()
    with page.expect_download() as download:
        teacher.click_button("Save my copy")
    teachers_copy = parse(download.value.path().read_text("utf-8"))
    assert teachers_copy.questions == parse(QUIZ).questions
    url = page.get_by_label("Link", exact=True).input_value()
    assert link.decode(url.partition("#")[2]) == teachers_copy.without_key()
    page.locator("dialog [data-action=copy]").first.click()
    page.get_by_text("After the test").click()
    answers_url = page.get_by_label("Link to the answers").input_value()
    page.get_by_text("Export as a file").click()
    expect(page.locator("[data-export=scorm]")).to_contain_text("holds the answers")
    expect(page.locator("[data-export=site]")).not_to_contain_text("holds the answers")
    assert teacher.get_axe_violations() == []

    pupil = create_player(phone=True)
    pupil.open_route(url.removeprefix(pupil.base_url)).page.fill("input[name=pupil]", "Emi")
    pupil.click_action("start")
    expect(pupil.root).to_contain_text("Choose your class.")
    pupil.root.get_by_label("Class").select_option("2-2")
    pupil.click_action("start")
    append_items(pupil, "Printing press", "Telephone", "Internet")
    expect_no_feedback(pupil)
    pupil.click_action("next")
    pupil.click_action("next")
    append_items(pupil, "for x in xs:", "print(x)")
    pupil.get_item("print(x)").locator("[data-action=indent]").click()
    pupil.click_action("next")
    pupil.click_action("hand-in")
    expect(pupil.root.locator(".warning")).to_have_text("One question is not answered.")
    pupil.click_button("Go back")
    pupil.root.get_by_role("button", name="Say where you went").click()
    append_items(pupil, "yesterday", "I", "go", "home")
    pupil.click_button("Look over")
    review = pupil.reload_page().root.locator(".answer-review > li")
    expect(review).to_contain_text(
        ["Printing pressTelephoneInternet", "yesterday I go home.", "Loop"]
    )
    assert review.locator("pre").text_content() == "for x in xs:\n    print(x)"
    expect_no_feedback(pupil)
    assert pupil.get_axe_violations() == []
    pupil.click_action("hand-in")
    pupil.click_button("Yes, hand in")
    code = pupil.root.locator("[data-result-code]").text_content()
    expect_no_feedback(pupil.reload_page())
    expect(pupil.root.locator("[data-result-code]")).to_have_text(code)

    page.goto(f"{teacher.base_url}#results")
    page.locator(".results textarea").first.fill(code)
    expect(page.locator(".scores tbody tr")).to_contain_text("87%")  # 100%, 60% and 100%

    pupil.page.goto(answers_url)
    expect(pupil.page.locator(".answers-page article")).to_contain_text(
        ["Printing press1450Telephone", "Yesterday I went home.", "print(x)"]
    )
    assert pupil.get_axe_violations() == []
    pupil.page.goto(f"{pupil.base_url}#answers/{encode_fragment('@homework on\na\nb')[1:]}")
    expect(pupil.page.locator("main")).to_contain_text("does not show its answers")


def test_pupils_link_opens_unordered_and_a_board_is_refused(player: PlayerPage):
    editor = EditorComponent(player.open_route("#edit"))
    url = player.base_url + encode_fragment("# Life\n@test on\nEgg\nTadpole\nFrog")
    editor.paste_text(url)
    expect(editor.cards).to_have_text(["Egg", "Frog", "Tadpole"])
    player.click_button("Print")
    expect(editor.question_error).to_contain_text("came with no answer")
    expect(player.page.locator("dialog[open]")).to_have_count(0)
    player.click_button("This order is right")
    player.click_button("Share")
    player.click_button("Save my copy")
    expect(player.page.get_by_label("Link", exact=True)).to_have_value(url)
    player.open_puzzle("@kind tiles\n1 2\n0 3").click_button("Share")
    player.page.get_by_role("radio", name="Test").check()
    expect(player.page.locator("dialog[open]")).to_contain_text("cannot be in a test")
    expect(player.get_button("Copy link")).to_be_hidden()


def test_saved_homework_page_opens_as_a_puzzle_file(player: PlayerPage):
    url = "https://other.invalid/" + encode_fragment("# Saved\n@test on\nb\na")
    player.open_route("#play/shoguns")
    page_html = build_redirect_page(url, "Saved", "Open", "en")
    EditorComponent(player).choose_files("Open a puzzle file", {"Saved.html": page_html.encode()})
    expect(player.root.locator(".pupil-form h1")).to_have_text("Saved")
    assert player.page.url.startswith(player.base_url)


def test_sending_another_key_under_the_same_title_warns(player: PlayerPage):
    def share_as_homework(body):
        player.open_route("#edit/" + encode_fragment(f"# Planets\n{body}")[1:])
        player.click_button("Share")
        expect(warning).to_have_count(0)
        player.page.get_by_role("radio", name="Homework").check()

    warning = player.page.get_by_text("already sent this quiz with other answers")
    share_as_homework("Mercury\nVenus\nMars")
    player.page.locator("dialog [data-action=copy]").first.click()
    player.click_button("Close")
    share_as_homework("Mercury\nMars\nVenus")
    expect(warning).to_contain_text("give it another title first")
    player.click_button("Close")
    player.click_copy_button("Copy link")
    expect(warning).to_contain_text("Mark by this version")
