"""Homework on a shared device. Links to other hosts are intercepted, never followed."""

from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from puzzle.formats import result_code
from tests.browser.player_page import PlayerFactory, PlayerPage, encode_fragment, get_point

QUESTIONS = "## One\na\nb\n## Two\nc\nd"
HOMEWORK = encode_fragment(f"# Unit\n@homework on\n{QUESTIONS}")
CLASS_HOMEWORK = encode_fragment(f"# Unit\n@homework on\n@ask-class on\n{QUESTIONS}")
FORM_HOMEWORK = encode_fragment("@homework on\n@hand-in https://forms.invalid/?c=CODE\na\nb")

RECORD_OUTPUT_SCRIPT = """
window.openedUrls = [];
addEventListener("click", (event) => {
  const link = event.target.closest("a[target]");
  if (link) event.preventDefault();
}, true);
addEventListener("click", (event) => {
  const link = event.target.closest("a[target]");
  if (link) openedUrls.push(link.href);
});
navigator.clipboard.writeText = async () => { window.copyEventType = window.event?.type; };
"""
FILL_STORAGE_SCRIPT = """() => {
  for (let size = 1 << 22, index = 0; size; index++)
    try { localStorage.setItem(index, "x".repeat(size)); } catch { size >>= 1; }
}"""
DENY_STORAGE_SCRIPT = """for (const name of ["localStorage", "sessionStorage"])
  Object.defineProperty(window, name, { get() { throw new DOMException("", "SecurityError"); } });
"""


def start_homework(player: PlayerPage, name, **fields):
    for field_name, value in {"pupil": name, **fields}.items():
        player.root.locator(f"input[name={field_name}]").fill(value)
    player.click_action("start")


def answer_question(player: PlayerPage):
    player.swap_by_clicks(0, 1)
    player.click_action("check")
    player.click_action("next")


def hand_in(player: PlayerPage):
    player.click_action("hand-in")
    return player.root.locator("[data-result-code]").inner_text()


def expect_pupil(player: PlayerPage, name, progress):
    expect(player.root.locator(".set-bar")).to_contain_text(f"{progress}Not {name}?")


def expect_name_form(player: PlayerPage):
    expect(player.root.locator(".pupil-form h1")).to_have_text("Unit")


def is_leaving_guarded(player: PlayerPage):
    return not player.page.evaluate("dispatchEvent(new Event('beforeunload', {cancelable: true}))")


def test_each_visit_asks_for_a_name_but_a_reload_does_not(player: PlayerPage):
    start_homework(player.open_route(HOMEWORK), "Ann")
    answer_question(player)
    second_tab = player.open_new_tab().open_route(HOMEWORK)
    start_homework(second_tab, "Bo")
    expect_pupil(player.reload_page(), "Ann", "2/2")
    expect_pupil(second_tab.reload_page(), "Bo", "1/2")

    url = player.page.url
    player.page.goto(url)  # The same tab, without leaving the page.
    expect_name_form(player)
    start_homework(player, "ann")
    expect(player.pieces).to_have_count(0)
    player.click_button("That is me: carry on from question 2")
    expect_pupil(player, "ann", "2/2")
    expect_name_form(player.open_route(HOMEWORK))  # After another route.

    second_tab.page.goto("about:blank")
    second_tab.page.go_back()
    expect_name_form(second_tab)
    expect_name_form(second_tab.reload_page())


def test_returning_pupil_gets_code_and_namesake_starts_afresh(create_player: PlayerFactory):
    player = create_player(phone=True).open_route(CLASS_HOMEWORK)
    start_homework(player, "Émi", **{"class": "2年1組", "number": "07"})
    answer_question(player)
    player.click_action("next")
    expect(player.root.locator(".hand-in")).to_contain_text("Not handed in yet")
    expect(player.root.locator(".primary")).to_have_text(["Hand in"])
    assert player.get_axe_violations() == []
    code = hand_in(player)

    # A full store evicts the games, and the summary is then computed from the code.
    player.page.evaluate(FILL_STORAGE_SCRIPT)
    player.reload_page()
    assert not any(":game:" in key for key in player.page.evaluate("Object.keys(localStorage)"))
    player.page.evaluate("localStorage.removeItem(0)")
    same_fields = {"class": "２－１", "number": "7"}
    start_homework(player.open_route(CLASS_HOMEWORK), "Emi", **same_fields)
    # Whoever typed the name may be a namesake, and sees nothing of the first pupil's work.
    expect(player.root.get_by_text("Was that you?")).to_be_focused()
    expect(player.root.locator("[data-result-code], [data-score]")).to_have_count(0)
    assert player.get_axe_violations() == []
    player.click_action("choose-save")
    expect(player.root.locator("[data-result-code]")).to_have_text(code)
    expect(player.root.locator(".set-summary")).to_contain_text("50%Right first time: 1 of 2")

    start_homework(player, "Emi", **same_fields)
    player.click_button("I am a different Emi")
    expect_pupil(player, "Emi", "1/2")
    answer_question(player)
    expect_pupil(player.reload_page(), "Emi", "2/2")
    player.click_action("change-pupil")
    start_homework(player, "Emi", **same_fields)
    assert player.get_axe_violations() == []
    player.click_button("That is me: carry on from question 2")
    answer_question(player)
    assert result_code.read(hand_in(player)).pupil == ("Emi", "２－１", "7")
    expect(player.root.locator("[data-score]")).to_have_text("100%")
    start_homework(player, "Emi", **same_fields)
    player.root.get_by_role("button", name="I handed in at").first.click()
    expect(player.root.locator("[data-result-code]")).to_have_text(code)


def test_hand_in_works_offline_opens_one_form_and_copies_within_the_click(player: PlayerPage):
    player.page.add_init_script(RECORD_OUTPUT_SCRIPT)
    player.page.context.route("**/messages.pack*", lambda route: route.abort())
    player.open_route(FORM_HOMEWORK).page.context.set_offline(True)
    start_homework(player, "Ann")
    answer_question(player)
    player.get_button("Hand in").click()
    # The second click of a double click, on the link that has replaced the button.
    player.root.get_by_role("link", name="Open the form").hover()
    player.page.mouse.down(click_count=2)
    player.page.mouse.up(click_count=2)
    code = player.root.locator("[data-result-code]").inner_text()
    assert player.page.evaluate("openedUrls") == [f"https://forms.invalid/?c={code}"]
    player.click_button("Copy code")
    expect(player.root).to_contain_text("Copied.")
    assert player.page.evaluate("copyEventType") == "click"


def test_solved_mark_belongs_to_its_site(player: PlayerPage):
    mark = player.open_route().page.locator(".menu [data-solved]")
    name = player.page.locator(".menu a").first.get_attribute("href").removeprefix("#play/")
    site_path = urlsplit(player.base_url).path
    for path, expected_count in (("/other/", 0), (site_path, 1), ("", 1)):
        player.page.evaluate(
            "key => { localStorage.clear(); localStorage[key] = 'yes'; }",
            f"narabe:solved:{path}{name}",
        )
        player.reload_page()
        expect(mark).to_have_count(expected_count)


def test_closing_a_question_cancels_its_after_paint_timer(player: PlayerPage):
    player.open_puzzle("# Unit\n@feedback check\n" + QUESTIONS)
    # Press Next in the frame that paints the drop, after the timer's own frame callback.
    player.page.evaluate("""addEventListener("pointerup", () => queueMicrotask(() =>
      requestAnimationFrame(() => document.querySelector("[data-action=next]").click())), {once: true})""")
    player.drag_mouse(get_point(player.pieces.first), get_point(player.pieces.last, 0.5, 0.9))
    expect(player.root.locator("[data-progress]")).to_have_text("2/2")
    player.click_action("back")
    assert player.errors == []


def test_editor_does_not_promise_to_open_homework(player: PlayerPage):
    player.page.goto(f"{player.base_url}#edit/{HOMEWORK[1:]}")
    expect(player.page.locator("main")).to_contain_text("only on the device that made it")


@pytest.mark.parametrize(
    ("failure", "expected"), [("full", "storage is full"), ("denied", "allows no storage")]
)
def test_homework_without_storage_warns_and_guards_leaving(player: PlayerPage, failure, expected):
    if failure == "full":
        player.open_route(HOMEWORK).page.evaluate(FILL_STORAGE_SCRIPT)
    else:
        player.page.add_init_script(DENY_STORAGE_SCRIPT)
    notice = player.open_route(HOMEWORK).root.locator(".storage-notice")
    expect(notice).to_contain_text(expected)
    assert not is_leaving_guarded(player)
    start_homework(player, "Ann")
    answer_question(player)
    expect(player.root).to_have_attribute("data-saved", "false")
    expect(notice).to_contain_text(expected)
    assert is_leaving_guarded(player)
    assert player.get_axe_violations() == []
    answer_question(player)
    code = hand_in(player)
    assert is_leaving_guarded(player)

    if failure == "full":
        other_tab = player.open_new_tab().open_route(HOMEWORK)
        other_tab.page.evaluate("localStorage.removeItem(0)")
        expect(player.root).to_have_attribute("data-saved", "true")
        expect(notice).to_be_empty()
        assert not is_leaving_guarded(player)
        expect(player.reload_page().root.locator("[data-result-code]")).to_have_text(code)
