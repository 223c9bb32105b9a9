"""The teacher's storage in a real IndexedDB, and what Share and Results keep in it."""

import base64
import io
import re
from random import Random

from PIL import Image
from playwright.sync_api import expect
from pypdf import PdfReader

from puzzle.core.question_set import Pupil
from puzzle.core.status import Result
from puzzle.editor.draft import Draft
from puzzle.formats import link, result_code
from puzzle.formats.text import parse
from puzzle.storage.draft_library import create_saved_draft
from tests.browser.database import read_database
from tests.browser.editor import EditorComponent
from tests.browser.player_page import PlayerFactory, PlayerPage, encode_fragment
from tests.classwork import QUIZ_TEXT, create_result_code
from tests.memory_library import Tab
from tests.released_data import DRAFT_LINKS, LOCAL_STORAGE

_DENY_INDEXED_DB_SCRIPT = """Object.defineProperty(window, "indexedDB", {
  get() { throw new DOMException("denied", "SecurityError") } })"""


def open_results(player: PlayerPage):
    player.page.goto(player.base_url + "#results")
    expect(player.page.locator(".results .backup")).to_be_visible()
    return player.page.locator(".results > .field textarea")


def add_codes(player: PlayerPage, codes, quiz_text=QUIZ_TEXT):
    open_results(player).fill("\n".join([player.base_url + encode_fragment(quiz_text), *codes]))
    expect(player.page.locator(".scores")).to_be_visible()


def download_backup(player: PlayerPage, container=".backup"):
    with player.page.expect_download() as download:
        player.page.locator(container).get_by_role("button", name="Save a backup").click()
    return download.value.path().read_bytes()


def restore_backup(player: PlayerPage, data):
    EditorComponent(player).choose_files("Restore a backup", {"backup.json": data})


def is_leaving_guarded(player: PlayerPage):
    script = "!dispatchEvent(new Event('beforeunload', {cancelable: true}))"
    return player.page.evaluate(script)


def test_school_year_fits_and_survives_a_reload(player: PlayerPage):
    source = Tab()
    for number in range(60):
        photos = (base64.b64encode(Random(f"{number}/{n}").randbytes(15_000)) for n in range(6))
        items = "\n".join(f"![Photo](data:image/jpeg;base64,{data.decode()})" for data in photos)
        text = f"# Unit {number}\n@homework on\n{items}"
        source.drafts.add_draft(create_saved_draft(Draft.from_document(parse(text))))
        if number < 40:
            codes = [create_result_code("Pupil", "012345", text=text)] * 140
            quiz_id = source.results.add_quiz(parse(text), f"Unit {number}")
            source.results.update_results(quiz_id, lambda stored, new=codes: stored.with_codes(new))
    page = player.open_route("#mine").page
    restore_backup(player, source.write_backup())
    expect(page.locator(".mine > .status")).to_have_text(
        "Added or updated 60 puzzles. Merged the results of 40 quizzes.", timeout=60_000
    )
    player.reload_page()
    expect(page.locator(".drafts h2")).to_have_count(60)
    expect(page.locator(".backup")).to_contain_text("Everything here is in your last backup")
    assert len(read_database(page, "pictures")) == 360
    open_results(player)
    expect(page.locator(".kept a", has_text="140 codes")).to_have_count(40)


def test_two_tabs_keep_both_drafts_and_an_immediate_reload_loses_no_keystroke(player: PlayerPage):
    editor = EditorComponent(player.open_route("#edit"))
    editor.paste_text("a\nb")
    expect(player.page).to_have_url(re.compile("#edit/"))
    second = player.open_new_tab().open_route(player.page.url.removeprefix(player.base_url))
    EditorComponent(second).title.fill("Second tab")
    second.reload_page()
    expect(EditorComponent(second).title).to_have_value("Second tab")
    second.open_route("#mine")
    editor.title.fill("First tab")
    expect(player.page.locator(".editor-bar .warning")).to_contain_text("Both versions are kept")
    expect(second.page.locator(".drafts h2")).to_have_text(["First tab", "Second tab"])


def test_full_database_warns_on_every_page_until_the_codes_are_stored(player: PlayerPage):
    page = player.page
    warning = page.locator(".storage-warning")
    origin = re.match("http://[^/]+", player.base_url)[0]
    player.devtools.send("Storage.overrideQuotaForOrigin", {"origin": origin, "quotaSize": 1})
    add_codes(player, [create_result_code("Ann", "012", "0123")])
    expect(warning).to_contain_text("storage is full")
    page.get_by_role("link", name="All quizzes").click()
    page.get_by_role("link", name="Unit 3").click()
    expect(page.locator(".scores tbody tr")).to_have_count(1)
    expect(warning).to_be_visible()
    assert is_leaving_guarded(player)
    assert player.get_axe_violations() == []
    player.devtools.send("Storage.overrideQuotaForOrigin", {"origin": origin})
    player.click_button("Try again")
    expect(warning).to_be_hidden()
    assert not is_leaving_guarded(player)
    assert "NARABE" in str(read_database(page))


def test_denied_database_works_and_its_backup_merges_on_another_device(
    create_player: PlayerFactory,
):
    school = create_player()
    school.page.add_init_script(_DENY_INDEXED_DB_SCRIPT)
    add_codes(school, [create_result_code("Ann", "012", "0123")])
    expect(school.page.locator(".storage-warning")).to_contain_text("allows no storage")
    school.page.locator("textarea[name=roster]").fill("Ann\nBo\nCy")
    school.click_button("Save the class list")
    expect(school.page.locator("[data-people=missing] li")).to_have_text(["Bo", "Cy"])
    assert is_leaving_guarded(school)
    data = download_backup(school, ".storage-warning")

    home = create_player()
    rows = home.page.locator(".scores tbody th")
    add_codes(home, [create_result_code("Bo", "012", "0123"), "NARABE1X3N5M6OUF55G43K8L"])
    restore_backup(home, data)
    expect(rows).to_have_text(["Ann", "Bo"])
    expect(home.page.locator("[data-people=missing] li")).to_have_text(["Cy"])
    home.click_button("Clear this list")
    expect(home.page.locator(".left-out li")).to_have_count(0)
    home.click_button("Ann")
    home.click_button("Remove this hand-in")
    expect(rows).to_have_text(["Bo"])
    expect(home.page.get_by_role("button", name="Undo")).to_be_focused()
    restore_backup(home, data)
    expect(home.page.locator(".status")).to_contain_text("here already")
    assert home.get_axe_violations() == []
    home.click_button("Undo")
    expect(rows).to_have_text(["Ann", "Bo"])
    home.click_button("Undo")
    expect(home.page.locator(".left-out li")).to_have_count(1)


def test_homework_is_listed_once_sent_and_its_file_opens_it(player: PlayerPage, site):
    page = player.page
    text = "# Long\n@kind order\n" + "\n".join(f"secret {7**n}" for n in range(1, 120))
    player.open_puzzle(text).click_button("Share")
    page.get_by_text("Homework", exact=True).click()
    page.get_by_text("Collect the codes with a form").click()
    page.get_by_label("pre-filled link").press_sequentially("https://a.example/?CODE=12")
    player.press_keys("Escape")
    assert not [key for key in page.evaluate("Object.keys(localStorage)") if "made:" in key]
    open_results(player)
    expect(page.get_by_text("each pupil hands in a code")).to_be_visible()
    expect(page.locator(".kept a")).to_have_count(0)

    player.open_puzzle(text).click_button("Share")
    page.get_by_text("Homework", exact=True).click()
    with page.expect_download() as download:
        player.click_button("Save as a file")
    content = download.value.path().read_text("utf-8")
    assert download.value.suggested_filename == "Long.html"
    assert "secret" not in content
    open_results(player)
    expect(page.locator(".kept a")).to_contain_text(["Long"])
    site.extra_files["Long.html"] = content
    page.goto(site.url + "Long.html")
    expect(page.locator("input[name=pupil]")).to_be_visible()
    assert link.decode(page.url.partition("#")[2]).homework


def write_code(document, *answers):
    results = [Result("playing", answer, answer, 1) for answer in answers]
    return result_code.write(result_code.create_submission(document, Pupil("Ann"), 0, 0, results))


def test_photo_homework_is_graded_after_its_draft_is_retitled(player: PlayerPage):
    lines = ["# Photos", "@homework on"]
    for seed in range(3):
        data = io.BytesIO()
        Image.frombytes("RGB", (80, 80), Random(seed).randbytes(19_200)).save(data, "PNG")
        lines.append(
            f"![{seed}](data:image/png;base64,{base64.b64encode(data.getvalue()).decode()})"
        )
    source = Tab()
    source.drafts.add_draft(create_saved_draft(Draft.from_document(parse("\n".join(lines)))))
    restore_backup(player.open_route("#mine"), source.write_backup())
    player.page.get_by_role("link", name="Edit: Photos").click()
    editor = EditorComponent(player)
    sent = editor.get_linked_document()
    editor.title.fill("Retitled")
    player.reload_page()
    open_results(player).fill(write_code(sent, (0, 1, 2)))
    expect(player.page.locator(".quiz-results h2")).to_have_text("Photos")
    assert len(read_database(player.page, "pictures")) == 3


def test_answers_show_indentation_and_formulas(player: PlayerPage):
    text = "# Mixed\n## Loop\n@indent on\n```\nfor x in xs:\n    print(x)\n```\n"
    text += "## Powers of $x$\n@math on\n$x^1$\n$x^2$"
    document = parse(text)
    overindented = document.questions[0].join_state((0, 1, 2), (0, 2))
    add_codes(player, [write_code(document, overindented, (1, 0))], text)
    expect(player.page.locator(".chart")).to_contain_text("Powers of x")
    player.click_button("Ann")
    expect(player.page.locator(".given math")).to_have_count(2)
    first, second = player.page.locator(".given.code li").all()
    assert second.bounding_box()["x"] > first.bounding_box()["x"]
    assert "First answer: 100%" not in player.page.locator(".answers").inner_text()


def test_copy_link_says_that_a_board_is_unsolvable(player: PlayerPage):
    player.open_route("#edit/" + encode_fragment("@kind blocks\n1 2 2 0 | * * * 1")[1:])
    player.click_button("Copy link")
    expect(player.page.locator(".editor-bar .status")).to_contain_text("cannot be solved")
    player.click_button("Share")
    expect(player.page.locator("dialog.share")).to_contain_text("cannot be solved")


def test_printed_results_have_every_row_and_column(player: PlayerPage, tmp_path):
    text = "# Wide\n" + "\n".join(f"## Part {number}\na\nb" for number in range(20))
    names = [f"Pupil{number:02}" for number in range(30)]
    add_codes(
        player, [create_result_code(name, *["10 01"] * 20, text=text) for name in names], text
    )
    pdf = player.page.pdf(format="A4", path=tmp_path / "results.pdf")
    printed = " ".join(page.extract_text() for page in PdfReader(io.BytesIO(pdf)).pages)
    assert re.findall(r"Pupil\d\d", printed) == names
    assert printed.count("2027-01-04") == 30
    assert len(re.findall(r"→\s*100", printed)) == 31 * 20 + 1  # with the averages and the legend
    assert "Q20" in printed
    assert printed.count("Average") == 1


def test_importer_is_downloaded_only_for_a_version_1_draft(player: PlayerPage):
    page = player.page
    urls = []
    page.on("request", lambda request: urls.append(request.url))
    open_results(player)
    start_up_urls = set(urls)
    urls.clear()
    code = create_result_code("Ann", "012", "0123")
    link_url = player.base_url + encode_fragment(QUIZ_TEXT)
    page.locator(".results > .field textarea").fill(f"{link_url}\n{code}")
    expect(page.locator(".scores tbody tr")).to_have_count(1)
    assert not [url for url in urls if ".pack" in url]

    page.evaluate("entries => { Object.assign(localStorage, entries) }", LOCAL_STORAGE)
    page.route(lambda url: ".pack" in url and url not in start_up_urls, lambda route: route.abort())
    page.reload()
    expect(page.get_by_role("button", name="Reload")).to_be_visible()
    page.unroute_all()
    page.evaluate("location.hash = 'mine'")
    expect(page.locator(".drafts h2")).to_have_count(len(DRAFT_LINKS))
