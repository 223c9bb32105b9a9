"""Code with blocks, choices and indentation, by every kind of input."""

import html

import pytest
from playwright.sync_api import expect

from tests.browser.hosting import SiteServer
from tests.browser.player_page import (
    PlayerComponent,
    PlayerFactory,
    PlayerPage,
    encode_fragment,
    get_point,
)
from tests.support import PARSONS_TEXT

LOOP_BODY = "total += x\ncount += 1"
SWAPPED_ANSWER = ["count = 0", "total = 0", "for x in xs:", LOOP_BODY]
NARROW_VIEWPORT = {"width": 320, "height": 640}


def get_block(player: PlayerComponent, text):
    """Return a locator of the block with `text`, which stays valid when the block moves."""
    slot = player.get_item_texts().index(text)
    return player.get_piece(player.pieces.nth(slot).get_attribute("data-piece"))


def get_answer(player: PlayerComponent):
    """Return the text and the indent level of each block in the answer."""
    blocks = player.root.locator("[data-zone=answer] .item").evaluate_all(
        "items => items.map(item => [item.firstChild.textContent, Number(item.dataset.indent)])"
    )
    return [tuple(block) for block in blocks]


def add_blocks(player: PlayerComponent, texts):
    for text in texts:
        get_block(player, text).locator(".words").click()


def get_level_width(player: PlayerComponent):
    return player.root.locator(".indent-ruler").bounding_box()["width"]


def test_mouse_drag_inserts_and_indents_in_one_move(player: PlayerPage):
    player.open_puzzle(PARSONS_TEXT)
    answer, bank = (player.root.locator(f"[data-zone={name}]") for name in ("answer", "bank"))
    assert answer.bounding_box()["y"] == bank.bounding_box()["y"]
    choice = bank.get_by_role("rowgroup", name="Choose one")
    assert sorted(choice.locator(".words").all_text_contents()) == [LOOP_BODY, "total = x"]
    expect(bank.locator("[data-indent], button")).to_have_count(0)
    add_blocks(player, SWAPPED_ANSWER[:3])
    level_width = get_level_width(player)
    x, y = get_point(get_block(player, "for x in xs:"), 0.2, 1.5)
    body = get_block(player, LOOP_BODY)
    player.drag_mouse(get_point(body, 0.2), (x + 2 * level_width, y))
    assert get_answer(player)[-1] == (LOOP_BODY, 2)
    expect(player.live_region).to_contain_text("after for x in xs:, at indent level 2")
    expect(body).to_have_attribute("aria-description", "wrong indent")
    assert player.get_axe_violations() == []
    player.click_button("Undo")
    assert len(get_answer(player)) == 3
    player.click_button("Redo")
    assert get_answer(player.reload_page())[-1] == (LOOP_BODY, 2)
    player.drag_mouse(get_point(body, 0.2), get_point(bank))
    add_blocks(player, [LOOP_BODY])
    assert get_answer(player)[-1] == (LOOP_BODY, 0)
    x, y = get_point(body, 0.2)
    player.drag_mouse((x, y), (x + level_width, y))
    player.expect_state("solved")
    expect(player.root.locator("[data-misindented], [data-misplaced]")).to_have_count(0)


def test_keys_indent_and_hint_names_the_level(player: PlayerPage):
    player.open_puzzle(PARSONS_TEXT)
    for text in (LOOP_BODY, *SWAPPED_ANSWER[:3]):
        get_block(player, text).focus()
        player.press_keys("Enter")
    player.press_keys("Home", "ArrowLeft")
    expect(player.live_region).to_have_text("Indent level 0")
    player.press_keys("ArrowRight")
    expect(player.live_region).to_contain_text("indent total += x … to level 1")
    player.press_keys("Space", "End", "ArrowRight", "Escape")
    assert get_answer(player)[0] == (LOOP_BODY, 1)
    player.press_keys("Space", "End", "ArrowRight", "Space")
    assert get_answer(player)[-1] == (LOOP_BODY, 2)
    player.expect_moves(6)
    player.click_action("hint")
    expect(player.message).to_contain_text("indent total += x … to level 1")
    expect(player.root.locator("[data-indent-target]")).to_have_attribute("data-indent-target", "1")
    get_block(player, LOOP_BODY).locator("[data-action=outdent]").focus()
    player.press_keys("Enter")
    player.expect_state("solved")


def test_homework_set_is_indented_by_taps_and_swipes_at_320_pixels(create_player: PlayerFactory):
    long_line = "print(" + "mean, " * 14 + "total)"
    steps = "".join(f"    step({number})\n" for number in range(9))
    long_question = f"# Long\n@indent on\n```\nif x:\n{steps}    {long_line}\n```"
    text = f"# Set\n@homework on\n@tries 1\n# Mean\n{PARSONS_TEXT}\n{long_question}"
    player = create_player(phone=True, viewport=NARROW_VIEWPORT).open_route(encode_fragment(text))
    player.page.locator("input[name=pupil]").fill("Ann")
    player.click_action("start")
    expect(player.pieces).to_have_count(5)
    for block_text in SWAPPED_ANSWER:
        get_block(player, block_text).tap()
    get_block(player, "for x in xs:").locator("[data-action=indent]").tap()
    get_block(player, LOOP_BODY).locator("[data-action=indent]").tap()
    assert [level for _, level in get_answer(player)] == [0, 0, 1, 1]
    assert player.get_axe_violations() == []
    player.click_action("check")
    player.reload_page().expect_state("shown")
    assert [level for _, level in get_answer(player)] == [0, 0, 0, 1]
    expect(player.root.locator("[data-misplaced][data-misindented]")).to_have_text(["for x in xs:"])
    expect(player.root.locator(".result")).to_contain_text("75%")
    expect(player.root.locator(".result")).to_contain_text("wrong indent")
    distractor = get_block(player, "total = x")
    expect(distractor.locator(".note")).to_contain_text("forgets the sum")
    assert distractor.evaluate("card => card.scrollWidth <= card.clientWidth")

    player.click_action("next")
    expect(player.pieces).to_have_count(11)
    block = get_block(player, long_line)
    block.tap()
    block.scroll_into_view_if_needed()
    x, y = get_point(block, 0.1)
    player.swipe_finger((x, y), (x + get_level_width(player), y))
    assert get_answer(player) == [(long_line, 1)]
    assert block.evaluate("card => card.scrollWidth <= card.clientWidth")
    assert player.page.evaluate("document.documentElement.scrollWidth") == 320
    scroll_top = player.page.evaluate("scrollY")
    player.swipe_finger((x + 20, y), (x + 20, y - 90))
    player.page.wait_for_function("top => scrollY > top", arg=scroll_top)
    assert get_answer(player) == [(long_line, 1)]


def test_embed_indents_by_buttons_and_renders_formulas(
    player: PlayerPage, site: SiteServer, third_party_server: SiteServer
):
    texts = (PARSONS_TEXT, "@math on\n$x^2$\n$x^3$")
    boards = "".join(
        f'<div class="narabe" data-strict><pre>{html.escape(text)}</pre></div>' for text in texts
    )
    third_party_server.extra_files["post.html"] = (
        '<!doctype html><meta charset="utf-8"><link rel="icon" href="data:,">'
        f'{boards}<script type="module" src="{site.url}embed.js"></script>'
    )
    player.page.goto(f"{third_party_server.url}post.html")
    expect(player.pieces).to_have_count(7)
    code_board, math_board = player.get_boards()
    expect(math_board.root.locator(".item math")).to_have_count(2)
    add_blocks(code_board, SWAPPED_ANSWER)
    body = get_block(code_board, LOOP_BODY)
    left = body.bounding_box()["x"]
    body.locator("[data-action=indent]").click()
    code_board.expect_state("solved")
    assert body.bounding_box()["x"] == pytest.approx(left + get_level_width(code_board), abs=1)


def test_worksheet_and_projector_show_choices_indents_and_other_orders(player: PlayerPage):
    player.open_puzzle(PARSONS_TEXT).click_button("Print")
    worksheet, answer_key = (player.page.locator(".sheet section").nth(index) for index in (0, 1))
    expect(worksheet).to_contain_text("More than one order is right.")
    choices = worksheet.locator("[data-choice] code").all_text_contents()
    assert sorted(choices) == [LOOP_BODY, "total = x"]
    expect(worksheet.locator(".indent-boxes tr")).to_have_count(5)
    first, second, loop, *_ = answer_key.locator(".key b").all_text_contents()
    expect(answer_key.locator(".key em")).to_have_text(
        [
            *["(indent 0) (needs nothing before it)"] * 2,
            f"(indent 0) (after {first}, {second})",
            f"(indent 1) (after {loop})",
            "(not needed)",
        ]
    )
    player.press_keys("Escape")
    player.click_button("Projector")
    projection = player.page.locator(".projection")
    expect(projection.locator("[data-choice]")).to_have_count(2)
    expect(projection.locator(".indentation")).to_have_count(0)
    player.press_keys(*["Space"] * 4)
    expect(projection.get_by_role("status")).to_contain_text(f"(indent 1). (after {loop})")
    lines = projection.locator("[data-place] .code-line")
    assert lines.nth(3).bounding_box()["x"] > lines.nth(2).bounding_box()["x"] + 20
    assert player.get_axe_violations() == []
