"""Correcting keys in Results, versions of a quiz, and the next lesson."""

from playwright.sync_api import expect

from puzzle.formats.text import parse, write
from tests.browser.player_page import PlayerPage, encode_fragment
from tests.classwork import QUIZ_TEXT, create_result_code

CODES = [
    create_result_code("Ann", "102", "0123"),
    create_result_code("Bo", "012", "1023"),
    create_result_code("שרה/2-1/3", "102", "0123"),
]


def paste_text(player: PlayerPage, *lines):
    text_area = player.page.locator(".results textarea").first
    text_area.fill("\n".join(lines))
    expect(text_area).to_have_value("")


def open_results(player: PlayerPage, *lines):
    player.page.goto(f"{player.base_url}#results")
    paste_text(player, *lines)


def expect_scores(player: PlayerPage, *scores):
    cells = player.page.locator(".scores tbody td:nth-child(3)")
    expect(cells).to_have_text([f"{score}%" for score in scores])


def test_key_is_corrected_an_answer_accepted_and_a_question_left_out(player: PlayerPage):
    page = player.page
    open_results(player, player.base_url + encode_fragment(QUIZ_TEXT), *CODES)
    expect_scores(player, 83, 88, 83)

    player.click_button("Regrade: 1. Reforms")
    expect(page.locator(".wrong-answers > li")).to_contain_text(["2 pupils"])
    assert player.get_axe_violations() == []
    player.click_button("Accept it too")
    expect_scores(player, 100, 88, 100)
    expect(page.locator(".mark-changes")).to_contain_text("2 pupils’ marks changed")
    expect(page.locator(".changed-marks")).to_contain_text("Ann: 83% → 100%")
    expect(page.get_by_role("button", name="Undo")).to_be_focused()
    assert player.get_axe_violations() == []
    player.click_button("Undo")
    expect_scores(player, 83, 88, 83)

    player.click_button("Regrade: 1. Reforms")
    player.click_button("Correct the key")
    player.click_button("Move 享保 down")
    expect(page.get_by_role("button", name="Move 享保 down")).to_be_focused()
    assert player.get_axe_violations() == []
    player.click_button("Mark by this key")
    expect_scores(player, 100, 71, 100)
    player.click_button("Regrade: 2. Planets")
    player.click_button("Leave this question out")
    expect_scores(player, 100, 67, 100)
    page.reload()
    expect_scores(player, 100, 67, 100)
    player.click_button("Regrade: 1. Reforms")
    player.click_button("Leave this question out")
    expect(page.locator("dialog .error")).to_contain_text("must count")
    player.press_keys("Escape")

    player.click_button("Project the hardest")
    projection = page.locator(".projection")
    expect(projection.locator("li span")).to_have_text(["享保", "寛政", "天保"])
    expect(projection).to_contain_text("Commonest wrong order (1 of 3)")
    player.press_keys("PageDown")
    expect(projection.locator("li span")).to_have_text(["寛政", "享保", "天保"])
    projection.get_by_role("button", name="Close").click()
    player.click_button("Make a practice set of them")
    expect(page.locator(".editor textarea").first).to_have_value("寛政\n享保\n天保")


def test_editing_a_sent_quiz_says_so_and_its_versions_share_a_table(player: PlayerPage):
    page = player.page
    page.goto(f"{player.base_url}#edit/{encode_fragment(QUIZ_TEXT)[1:]}")
    player.click_button("Share")
    page.get_by_label("Homework").check()
    page.locator("dialog").get_by_role("button", name="Copy link").click()
    player.press_keys("Escape")
    expect(page.get_by_text("This quiz has been sent")).to_be_visible()
    page.locator(".editor textarea").first.fill("寛政\n享保\n天保年")
    player.click_button("Mark by this version")
    paste_text(player, *CODES)
    expect_scores(player, 100, 71, 100)
    page.get_by_text("This quiz has 2 versions").click()
    player.click_button("Mark by this version")
    expect_scores(player, 83, 88, 83)

    retitled_text = QUIZ_TEXT.replace("Unit 3", "Unit 4")
    late_code = create_result_code("Di", "012", "0123", text=retitled_text)
    slow_code = create_result_code("Ann", "012", "0123", minute=-600_000)
    paste_text(player, player.base_url + encode_fragment(retitled_text), late_code, slow_code)
    expect(page.locator(".routed a")).to_contain_text(["Unit 4", "Unit 3"])
    expect(page.locator(".left-out")).to_contain_text("its clock may be wrong")
    player.click_button("Count it instead")
    expect_scores(player, 100, 88, 83)
    player.click_button("Yes, make one table")
    expect_scores(player, 100, 88, 100, 83)
    player.click_button("Undo")
    player.click_button("No, keep them apart")
    expect(page.get_by_role("button", name="Yes, make one table")).to_be_hidden()

    page.get_by_role("link", name="All quizzes").click()
    expect(page.locator(".quiz-results")).to_have_count(0)
    whole_code = create_result_code("Ed", "012", "0123")
    paste_text(player, whole_code[:30])
    expect(page.locator(".left-out")).to_contain_text("Ed: the code is cut")
    expect(page.locator(".kept a")).to_have_count(2)
    paste_text(player, whole_code)
    expect_scores(player, 100, 88, 100, 83)
    expect(page.get_by_text("the code is cut")).to_have_count(0)


def test_pupils_link_of_a_test_gives_no_marks_until_her_copy_is_opened(
    player: PlayerPage, tmp_path
):
    page = player.page
    test_text = "# Exam\n@test on\nc\nb\na\n@extra x"
    keyless_text = write(parse(test_text).without_key())
    open_results(player, create_result_code("Ann", "21043", text=keyless_text))
    paste_text(player, player.base_url + encode_fragment(test_text))
    expect(page.get_by_text("the pupils’ link has no answers")).to_be_visible()
    expect(page.locator(".scores")).to_have_count(0)
    (tmp_path / "exam.txt").write_text(test_text, "utf-8")
    page.locator("input[type=file]").first.set_input_files(tmp_path / "exam.txt")
    expect_scores(player, 100)
    expect(page.locator(".next-lesson button:visible")).to_have_count(1)


def test_formulas_are_rendered_and_a_corrected_key_keeps_its_dependencies(player: PlayerPage):
    page = player.page
    text = (
        "# Unit $\\pi^2$\n@math on\n## Solve $\\frac{x}{2}$\n$\\sqrt{a}$\nb\nc\n@depends none\nd\n"
        "## Other\ne\nf"
    )
    codes = [
        create_result_code("Ann", "1023", "01", text=text),
        create_result_code("Bo", "2103", "01", text=text),
    ]
    open_results(player, player.base_url + encode_fragment(text), *codes)
    for selector in (".quiz-results h2", ".chart .name", ".reversals li > span:first-child"):
        expect(page.locator(f"{selector} math")).to_have_count(1)
    expect(page.get_by_role("columnheader", name="Q1")).to_have_attribute("title", "1. Solve x/2")

    player.click_button("Regrade: 1. Solve x/2")
    expect(page.locator("dialog h2 math")).to_have_count(1)
    player.click_button("Correct the key")
    player.click_button("Move c up")
    expect(page.locator(".key-warning")).to_have_count(0)
    player.click_button("Move b up")
    player.click_button("Move b up")
    expect(page.locator(".key-warning")).to_contain_text(["“√a” had to come before “b”"])
    assert player.get_axe_violations() == []
    player.click_button("Mark by this key")
    expect_scores(player, 100, 100)

    page.goto(f"{player.base_url}#gradebook")
    expect(page.locator(".scores thead math")).to_have_count(1)
    page.goto(f"{player.base_url}#results")
    expect(page.locator(".kept math")).to_have_count(1)
