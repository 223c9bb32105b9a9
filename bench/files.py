"""Benchmarks the largest files, pastes and links: `python -m bench.files`, after `make site`.

Arguments select the cases whose labels contain them: `python -m bench.files csv paste`.
"""

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter
from zipfile import ZIP_DEFLATED, ZipFile

from openpyxl import Workbook
from playwright.sync_api import Browser, expect, sync_playwright

from bench.probes import PROBE_SCRIPT, drain_longest_tasks, measure_tab_megabytes, start_task_watch
from puzzle.formats import moodle
from puzzle.formats.text import parse
from scripts import browser as chromium
from tests.browser.editor import EditorComponent
from tests.browser.hosting import serve_site
from tests.browser.player_page import DESKTOP, PlayerPage, encode_fragment
from tests.file_samples import build_docx, build_h5p, format_paragraph, format_run
from tests.support import ROOT


def create_workbook(sheet_count: int, rows_xml: str) -> bytes:
    """Return an XLSX file in which each sheet has three items followed by `rows_xml`."""
    book = Workbook()
    for sheet in [book.active, *(book.create_sheet() for _ in range(sheet_count - 1))]:
        for item in ("egg", "larva", "pupa"):
            sheet.append([item])
    base_file = BytesIO()
    book.save(base_file)
    output_file = BytesIO()
    end_tag = b"</sheetData>"
    with ZipFile(base_file) as source, ZipFile(output_file, "w", ZIP_DEFLATED) as target:
        for name in source.namelist():
            target.writestr(name, source.read(name).replace(end_tag, rows_xml.encode() + end_tag))
    return output_file.getvalue()


def create_lines(template: str) -> bytes:
    """Return 999 copies of `template`, with `{n}` as the number and `{filler}` as padding."""
    return "".join(
        template.format(n=number, filler="word " * 92) for number in range(1, 1000)
    ).encode()


def repeat_question(question: str, size: int) -> str:
    """Repeat `question` to `size` characters, numbering each copy to prevent cache hits."""
    return "".join(
        question.replace("NNNNN", f"{number:05}") for number in range(size // len(question))
    )


def create_worksheet() -> str:
    """Return a worksheet of 100 scrambled sentences, followed by their answer key."""
    numbers = range(1, 101)
    questions = (
        f"{number}. larva {number}\nThe ( leaves / eats / green / larva ) on day {number}."
        for number in numbers
    )
    answers = (f"{number}. The larva eats green leaves on day {number}." for number in numbers)
    return "\n".join(["Put the words in order.", *questions, "Answers", *answers])


def create_file_cases() -> dict[str, tuple[str, bytes]]:
    empty_rows = ("<row>" + '<c s="0"/>' * 16_000 + "</row>") * 125
    full_rows = "".join(
        f'<row><c t="str"><v>item {row}</v></c>'
        + "".join(f"<c><v>{row * column}</v></c>" for column in range(49))
        + "</row>"
        for row in range(990)
    )
    document = parse("# Life\n@prompt In order\negg NNNNN\nlarva NNNNN\npupa NNNNN\nadult NNNNN")
    xml = moodle.to_xml(document).text
    question = xml[xml.index("<question") : xml.index("</quiz>")]
    bank = f"<quiz>{repeat_question(question, 10_000_000)}</quiz>"
    gift = moodle.to_gift(document).text.strip()
    worksheet = create_worksheet()
    paragraphs = "".join(map(format_paragraph, worksheet.split("\n")))
    runs = format_run("larva ", "<w:b/>") + format_run("word " * 8, "<w:i/>") * 3
    formatted_paragraphs = "".join(
        format_paragraph(format_run(f"{number}. {number} ") + runs)
        + format_paragraph(format_run("&gt; ") + runs)
        for number in range(1, 1000)
    )
    long_paragraph = format_paragraph("egg") + format_paragraph(runs * 2500)
    japanese = "徳川《とくがわ》家康《いえやす》が幕府《ばくふ》を開く。" * 6
    problem = ".. parsonsprob:: pNNNNN\n\n   A *larva*.\n   -----\n   larva = 0\n   eat()\n\n"
    return {
        "Two million empty cells": ("empty.xlsx", create_workbook(1, empty_rows)),
        "Ten sheets of 993 × 50": ("full.xlsx", create_workbook(10, full_rows)),
        "A 10 MB question bank": ("bank.xml", bank.encode()),
        "Text, 1 MB": ("list.txt", create_lines("{n}. larva {n} {filler}\n> {filler}\n")),
        "CSV, 1 MB": (
            "table.csv",
            create_lines("{n},larva {n}," + "{n}0,some words," * 23 + "{filler}\n"),
        ),
        "Markdown, 1 MB": ("page.md", create_lines("{n}. **larva** {n} {filler}\n   > {filler}\n")),
        "GIFT, 1 MB": ("bank.gift", repeat_question(gift + "\n\n", 1_000_000).encode()),
        "A worksheet of 100 questions": ("worksheet.txt", worksheet.encode()),
        "The same in Word": ("worksheet.docx", build_docx(paragraphs)),
        "Runestone, 1 MB": ("bank.rst", repeat_question(problem, 1_000_000).encode()),
        **create_other_bank_cases(),
        "Word, 999 items with notes": ("list.docx", build_docx(formatted_paragraphs)),
        "Word, one paragraph of 10,000 runs": ("runs.docx", build_docx(long_paragraph)),
        "Japanese with furigana, 1 MB": (
            "ja.txt",
            create_lines("{n}. larva {n} " + japanese + "\n> " + japanese + "\n"),
        ),
    }


def create_other_bank_cases() -> dict[str, tuple[str, bytes]]:
    steps = [f"larva NNNNN, step {number} of the life cycle" for number in range(6)]
    prompt = "<p>Put the stages of <em>cycle NNNNN</em> in order.</p>"
    blocks = "".join(f"<block><cline>{step}</cline></block>" for step in steps)
    exercise = f"<exercise><statement>{prompt}</statement><blocks>{blocks}</blocks></exercise>"
    answers = "".join(f"<pl-answer>{step}</pl-answer>" for step in steps)
    element = f'{prompt}<pl-order-blocks answers-name="aNNNNN">{answers}</pl-order-blocks>'
    note = "Translate <b>NNNNN</b> [sound:NNNNN.mp3]\tThe larva eats green leaves on day NNNNN.\n"
    parameters = {"taskDescription": prompt, "paragraphs": [f"<p>{step}</p>" for step in steps]}
    activity = json.dumps({"library": "H5P.SortParagraphs 0.11", "params": parameters})
    activities = json.loads(f"[{repeat_question(f'{activity},', 900_000)}{{}}]")
    return {
        "PreTeXt, 1 MB": (
            "bank.ptx",
            f"<section>{repeat_question(exercise, 1_000_000)}</section>".encode(),
        ),
        "PrairieLearn, 1 MB": ("question.html", repeat_question(element, 1_000_000).encode()),
        "Anki, 1 MB": ("deck.txt", f"#separator:tab\n{repeat_question(note, 1_000_000)}".encode()),
        "H5P, 1 MB": ("book.h5p", build_h5p({"content": activities})),
    }


@contextmanager
def measure_import(browser: Browser, base_url: str, label: str) -> Iterator[PlayerPage]:
    """Open the editor and yield. Print the time from then until the page contains "larva"."""
    permissions = ["clipboard-read", "clipboard-write"]
    context_options = {
        "locale": "en",
        "service_workers": "block",
        "permissions": permissions,
        **DESKTOP,
    }
    with browser.new_context(**context_options) as context:
        context.add_init_script(PROBE_SCRIPT)
        player = PlayerPage(context.new_page(), base_url).open_route("#edit")
        start_task_watch(player)
        start = perf_counter()
        yield player
        expect(player.page.locator("dialog.busy")).to_be_hidden()
        expect(player.page.get_by_text("larva").first).to_be_attached()
        seconds = perf_counter() - start
        tasks = " | ".join(f"{duration:.0f} ms" for duration in drain_longest_tasks(player))
        assert not player.errors, player.errors
        megabytes = measure_tab_megabytes(browser, player)
        row = f"| {label} | {seconds:.1f} s | {tasks} | {megabytes:.0f} MB |"
        print(row, flush=True)


def is_selected(label: str) -> bool:
    """Return True if `label` contains a command-line argument, or if there are none."""
    return any(argument.lower() in label.lower() for argument in sys.argv[1:] or [""])


def main() -> None:
    expect.set_options(timeout=120_000)
    with (
        serve_site(ROOT / "_site") as site,
        sync_playwright() as playwright,
        TemporaryDirectory() as directory,
    ):
        browser = playwright.chromium.launch(
            executable_path=chromium.find_executable(), args=chromium.LAUNCH_ARGUMENTS
        )
        print(
            "| File | To read | Longest task | With no progress bar | Tab |\n|---|---|---|---|---|"
        )
        file_cases = create_file_cases()
        for label in filter(is_selected, file_cases):
            name, data = file_cases[label]
            # Playwright would decode a buffer in the page, in a long task of its own.
            path = Path(directory, name)
            path.write_bytes(data)
            with measure_import(browser, site.url, label) as player:
                player.page.locator("input[type=file]").first.set_input_files(path)
                expect(player.page.locator("dialog.busy")).to_be_visible()
        text = create_lines("larva {n} {filler}\n> {filler}\n").decode()
        if is_selected(label := "A paste, 1 MB"):
            with measure_import(browser, site.url, label) as player:
                EditorComponent(player).paste_text(text)
        prefixes = {"A link of 1 MB, played": "#", "A link of 1 MB, edited": "#edit/"}
        for label in filter(is_selected, prefixes):
            address = prefixes[label] + encode_fragment(text)[1:]
            with measure_import(browser, site.url, label) as player:
                player.page.goto(site.url + address)


if __name__ == "__main__":
    main()
