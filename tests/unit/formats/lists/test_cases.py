"""End-to-end import of realistic list files, from bytes to a puzzle."""

import json
import re

import pytest

from tests.support import ROOT, translate_english
from tests.unit.formats.helpers import FIXTURES, import_source, open_source

CASES = json.loads((FIXTURES / "cases.json").read_bytes())


@pytest.mark.parametrize("case", CASES, ids=[case["about"] for case in CASES])
def test_fixture_file_imports_as_expected(case):
    result = import_source(open_source(case["file"], case["text"].encode(case["encoding"])))
    if "error" in case:
        assert case["error"] in translate_english.format_error(result.error)
        return
    question = result.puzzle.questions[-1]
    items = question.items
    assert [item.text for item in items] == case["items"]
    assert [item.note for item in items] == case.get("notes", [""] * len(items))
    assert question.title == case.get("title", "")


def test_both_languages_have_the_same_message_keys():
    en, ja = (
        json.loads((ROOT / "static/messages" / language / "lists.json").read_bytes())
        for language in ("en", "ja")
    )
    assert en.keys() == ja.keys()


def test_python_example_in_the_docs_runs():
    [example] = re.findall(
        r"```python\n(.*?)```", (ROOT / "docs/lists.md").read_text("utf-8"), re.S
    )
    exec(example, namespace := {})
    assert namespace["result"].error is None
