"""Building a site from an owner's puzzles. No test reads static/puzzles/, which owners edit."""

import json
import re
import unicodedata

import pytest

from puzzle.site import build, collection
from puzzle.site.puzzle_files import BadFileError

SAMPLES = {"01-kings.en.txt": "a\nb", "01-kings.ja.txt": "あ\nい", "02-moons.txt": "c\nd"}


@pytest.fixture
def write_puzzles(tmp_path, monkeypatch):
    """Return a function that writes to a fake static/puzzles/, seeded with samples and a level."""
    puzzles = tmp_path / "static/puzzles"

    def write(files):
        for name, content in files.items():
            (puzzles / name).parent.mkdir(parents=True, exist_ok=True)
            (puzzles / name).write_bytes(content.encode())
        return puzzles

    write({**SAMPLES, "ladder/01.txt": "1 0 | * 1"})
    fingerprints = {collection.compute_fingerprint(puzzles / name) for name in SAMPLES}
    monkeypatch.setattr(collection, "_load_sample_fingerprints", lambda: fingerprints)
    monkeypatch.setattr(build, "STATIC", puzzles.parent)
    return write


def collect_texts(puzzles):
    return {
        entry["id"]: entry["texts"] for entry in collection.collect_puzzles([puzzles], []).entries
    }


def test_own_lists_come_before_the_samples_and_a_level_needs_no_par(write_puzzles):
    puzzles = write_puzzles(
        {"zoo.txt": "e\nf", "9-art.csv": "g\nh", "ladder/31.txt": "1 0 0 | * * 1"}
    )
    assert [*collect_texts(puzzles)] == ["art", "zoo", "kings", "moons", "ladder/01", "ladder/31"]


def test_hiding_the_samples_keeps_one_that_was_edited(write_puzzles):
    files = {
        "site.toml": "samples = false",
        "01-kings.ja.txt": "う\nえ",
        "02-moons.txt": "c\r\nd\r\n",
    }
    texts_by_id = collect_texts(write_puzzles(files))
    assert {key: [*texts] for key, texts in texts_by_id.items()} == {
        "kings": ["ja"],
        "ladder/01": [""],
    }


@pytest.mark.parametrize(
    "settings", ['name = "3年 <B>"', "\ufeffname　＝　“3年 <B>”\r\nsamples ＝ ｔｒｕｅ\r\n"]
)
def test_the_site_takes_its_name(write_puzzles, tmp_path, settings):
    write_puzzles({"site.toml": settings})
    build.build_site(tmp_path / "out", None, [])
    page = (tmp_path / "out/index.html").read_text("utf-8")
    assert (page.count(">3年 &lt;B&gt;<"), "並べ</" in page) == (2, False)
    assert json.loads((tmp_path / "out/manifest.webmanifest").read_bytes())["name"] == "3年 <B>"


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ("name = Class", "line 1"),
        ('title = "a"', "title"),
        pytest.param(f'tagline = "{"a" * 201}"', "at most 200", id="long tagline"),
        ('samples = "no"', "samples"),
        ("samples = false", "no list is your own"),
    ],
)
def test_a_bad_setting_is_named(write_puzzles, settings, cause):
    with pytest.raises(BadFileError, match=rf"site\.toml: .*{cause}"):
        collect_texts(write_puzzles({"site.toml": settings}))


def test_a_list_may_name_a_picture_beside_it(write_puzzles, tmp_path):
    stored = unicodedata.normalize("NFD", "unit/かえる が.JPG")
    files = {
        "unit/a.txt": "![frog](かえる が.jpg)\nb",
        "b.txt": "@kind swap\n@picture unit/../c.png",
    }
    write_puzzles({**files, stored: "1", "c.png": "2", "unnamed.png": "3"})
    notices = []
    build.build_site(tmp_path / "out", None, notices)
    copied = {file.read_text() for file in (tmp_path / "out/pictures").rglob("*.*")}
    assert (copied, notices) == ({"1", "2"}, [])
    (tmp_path / "secret.png").write_text("4")
    with pytest.raises(BadFileError, match=r"b\.txt: .*secret\.png"):
        collect_texts(write_puzzles({"b.txt": "@kind swap\n@picture ../../secret.png"}))


def test_published_pictures_reveal_nothing_of_a_tests_key(write_puzzles, tmp_path):
    test = (
        "@test on\n@reward ![](reward.png)\n![](c 1.png)\n> ![](note.png)\n![](a.png)\n![](b.png)"
    )
    names = ("a.png", "b.png", "c 1.png", "note.png", "reward.png")
    write_puzzles({"test.txt": test, **dict.fromkeys(names, "1")})
    build.build_site(tmp_path / "out", None, [])
    copied = sorted(file.name for file in (tmp_path / "out/pictures").iterdir())
    assert copied == ["a.png", "b.png", "c 1.png"]
    precached = re.findall(r'"pictures/([^"]+)"', (tmp_path / "out/sw.js").read_text("utf-8"))
    assert precached == ["a.png", "b.png", "c%201.png"]


def test_homework_files_with_one_quiz_number_and_two_keys_get_a_warning(write_puzzles):
    bodies = {"a.txt": "x\ny\nz", "b.txt": "x\ny\nz", "c.txt": "z\ny\nx"}
    files = {name: f"# Planets\n@homework on\n{body}" for name, body in bodies.items()}
    warnings = []
    collection.collect_puzzles([write_puzzles(files)], warnings)
    [warning] = warnings
    assert re.search(r"c\.txt: .*a\.txt.*another title", warning)


def test_a_build_replaces_its_own_files_and_no_others(write_puzzles, tmp_path):
    output_directory = tmp_path / "out"
    foreign_files = [
        output_directory / "assets/0123456789/a.js",
        output_directory / "embed.js",
        output_directory / "index.html",
    ]
    for file in foreign_files:
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text("theirs")
    with pytest.raises(BadFileError, match="not from an earlier build"):
        build.build_site(output_directory, None, [])
    assert [file.read_text() for file in sorted(output_directory.rglob("*.*"))] == ["theirs"] * 3

    foreign_files[1].unlink()
    foreign_files[2].unlink()
    build.build_site(output_directory, None, [])
    write_puzzles({"new.txt": "e\nf"})
    build.build_site(output_directory, None, [])
    assert (
        len([*output_directory.glob("assets/*/puzzles.json")]),
        foreign_files[0].read_text(),
    ) == (1, "theirs")
