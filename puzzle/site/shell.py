"""Builds the shell: the site without its puzzles. It needs Node, so a wheel includes its output."""

import gzip
import hashlib
import html
import re
import shutil
import tempfile
import tomllib
from collections.abc import Mapping
from pathlib import Path

from puzzle.formats.site_index import GUIDE_DIRECTORY
from puzzle.messages import LANGUAGES
from puzzle.site import catalogues, guide, licences, node
from puzzle.site.assets import Asset, Assets, dump_compact_json, fill_template
from puzzle.site.packing.packs import Packs, build_packs
from puzzle.site.paths import CHECKOUT, INSTALLED, IS_UNSPLIT, PACKAGED, STATIC
from puzzle.site.runtime.parts import build_runtime_files, build_unsplit_runtime_files

_COPIED_DIRECTORIES = ("icons", "pictures", "tables")
_SOURCES = ("index.html", "pyscript.toml", "pyproject.toml", "package-lock.json")
# Each script in static/loader that starts a page, and the module whose `start` it runs.
_PAGE_ENTRIES = {
    "site.js": "puzzle.web.pages.app",
    "embed.js": "puzzle.web.embed",
    "standalone.js": "puzzle.web.standalone",
}


def get_shell_directory() -> Path:
    """Return the shell's directory. In a checkout, rebuild it if a source has changed."""
    if INSTALLED:
        return PACKAGED / "shell"
    shells = CHECKOUT / "build" / "shell"
    shell = shells / _hash_sources()
    if not shell.exists():
        shutil.rmtree(shells, ignore_errors=True)
        with tempfile.TemporaryDirectory() as temporary_directory:
            _build_shell(Path(temporary_directory) / "shell")
            shutil.copytree(Path(temporary_directory) / "shell", shells / "unfinished")
        (shells / "unfinished").rename(shell)
    return shell


def _hash_sources() -> str:
    files = [CHECKOUT / name for name in _SOURCES]
    files += [*(CHECKOUT / "puzzle").rglob("*.py"), *(CHECKOUT / "puzzle").rglob("*.mjs")]
    files += (CHECKOUT / "docs").glob("*.md")
    files += [file for file in STATIC.rglob("*.*") if STATIC / "puzzles" not in file.parents]
    digest = hashlib.sha256(b"unsplit" if IS_UNSPLIT else b"")
    for file in sorted(files):
        digest.update(file.relative_to(CHECKOUT).as_posix().encode() + file.read_bytes())
    return digest.hexdigest()[:12]


def _build_shell(shell: Path) -> None:
    node.install_packages()
    assets = Assets(shell)
    for directory in _COPIED_DIRECTORIES:
        for file in sorted((STATIC / directory).glob("*.*")):
            assets.add(f"{directory}/{file.name}", file.read_bytes())
    packs = build_packs(_PAGE_ENTRIES.values())
    for name, archive in packs.archives.items():
        assets.add(f"{name}.pack", gzip.compress(archive, mtime=0))
    runtime_files = build_unsplit_runtime_files() if IS_UNSPLIT else build_runtime_files(packs)
    for name, part in runtime_files.items():
        assets.add(name, part)
    assets.add("pyscript.js", _bundle_pyscript())
    assets.add("formulas.js", _bundle_formula_renderer())
    assets.add("site.css", _bundle_site_styles())
    assets.add("licences.txt", licences.build_notices().encode())
    _add_standalone(assets, packs)
    _add_embed(assets, packs)
    assets.add("covers.svg", (STATIC / "covers.svg").read_bytes())
    assets.add("site.js", _bundle_loader("site.js", assets.index, packs))
    _add_guide(assets)
    _write_text(shell / "index.html", _render_page(assets, "site"))
    for name in ("manifest.webmanifest", "example.html", "example.css"):
        _write_text(shell / name, fill_template((STATIC / name).read_text("utf-8"), assets.slots))
    (shell / "sw.js").write_bytes(node.bundle_entries("loader/sw.js", classic=True))
    shutil.copyfile(shell / assets.index["licences.txt"].path, shell / "licences.txt")
    _write_text(shell / ".nojekyll", "")


def _bundle_loader(
    script: str, assets: Mapping[str, Asset], packs: Packs, **extra_defines: str
) -> bytes:
    module = _PAGE_ENTRIES[script]
    routes = packs.entries_by_route if script == "site.js" else {}
    defines = {
        "ASSETS": assets,
        "START": {
            "packs": ["play", *packs.dependencies.get(module, ())],
            "packsByRoute": {route: packs.dependencies[entry] for route, entry in routes.items()},
            "python": f"import _narabe_loader, {module}\n{module}.start(_narabe_loader)",
        },
        "PYSCRIPT_CONFIG": tomllib.loads((CHECKOUT / "pyscript.toml").read_text("utf-8")),
        "MESSAGES": {language: _load_boot_messages(language) for language in LANGUAGES},
    }
    return node.bundle_entries(
        f"loader/{script}", defines=defines | extra_defines, classic=script != "embed.js"
    )


def _add_embed(assets: Assets, packs: Packs) -> None:
    build = f"narabe-build-{_hash_sources()}"
    styles = node.bundle_entries("styles/embed.css").decode()
    script = _bundle_loader("embed.js", assets.index, packs, BUILD=build, EMBED_CSS=styles)
    (assets.root / "embed.js").write_bytes(script)


def _add_guide(assets: Assets) -> None:
    assets.add("guide.css", node.bundle_entries("styles/guide.css"))
    template = fill_template((STATIC / "guide.html").read_text("utf-8"), assets.slots)
    directory = assets.root / GUIDE_DIRECTORY
    directory.mkdir()
    for name, page in guide.render_guide(CHECKOUT / "docs", template).items():
        _write_text(directory / f"{name}.html", page)


def _add_standalone(assets: Assets, packs: Packs) -> None:
    """Add the page that plays `puzzle.txt`, and standalone.json, which lists its files."""
    unused = {
        f"{pack}.pack"
        for pack in packs.archives.keys()
        - packs.get_reachable_packs(_PAGE_ENTRIES["standalone.js"])
    }
    used = {name: asset for name, asset in assets.index.items() if name not in unused}
    used["standalone.js"] = assets.add(
        "standalone.js", _bundle_loader("standalone.js", used, packs)
    )
    used["standalone.html"] = assets.add(
        "standalone.html", _render_page(assets, "standalone").encode()
    )
    destinations = {"standalone.html": "index.html", "licences.txt": "licences.txt"}
    files = [
        {"name": name, "from": asset.path, "to": destinations.get(name, asset.path)}
        for name, asset in used.items()
    ]
    assets.add("standalone.json", dump_compact_json(files).encode())
    _write_text(assets.root / "standalone.json", dump_compact_json(files))


def _bundle_pyscript() -> bytes:
    """Bundle PyScript without the source of its Python package, whose bytecode is in `play`."""
    script = node.bundle_entries("loader/pyscript.js", inject="loader/pyscript-shims.js")
    source_file = rb"""(?s)("\w+\.py":)([`"'])(?:\\.|(?!\2).)*+\2"""
    return re.sub(source_file, rb'\1""', script)


def _bundle_formula_renderer() -> bytes:
    """Bundle Temml with its styles, omitting its one font, which a shadow root cannot declare."""
    styles = (node.PACKAGES / "temml/dist/Temml-Local.css").read_text("utf-8")
    styles = re.sub(r"/\*.*?\*/|@font-face \{.*?\}", "", styles, flags=re.DOTALL)
    return node.bundle_entries("loader/formulas.js", defines={"TEMML_CSS": styles})


def _bundle_site_styles() -> bytes:
    """Bundle site.css, which orders the shared sheets, and then every sheet that it omits."""
    imported = re.findall(r"([\w-]+\.css)", (STATIC / "styles/site.css").read_text("utf-8"))
    others = {file.name for file in STATIC.glob("styles/*.css")} - {
        *imported,
        "site.css",
        "embed.css",
        "guide.css",
    }
    return node.bundle_entries(*(f"styles/{name}" for name in ("site.css", *sorted(others))))


def _load_boot_messages(language: str) -> dict[str, str]:
    entries = catalogues.load_messages(language)
    return {key: text for key, text in entries.items() if key.startswith("boot.")}


def _render_page(assets: Assets, page_type: str) -> str:
    """Return index.html with the `built` and `page_type` blocks enabled, and no comments."""
    page = (CHECKOUT / "index.html").read_text("utf-8")
    page = re.sub(r"<!-- unbuilt -->.*?<!-- /unbuilt -->\n", "", page, flags=re.DOTALL)
    page = re.sub(rf"<!-- (?:built|{page_type}) only\n(.*?)-->\n", r"\1", page, flags=re.DOTALL)
    page = re.sub(r"<!--.*?-->\n", "", page, flags=re.DOTALL)
    messages = {
        f"{language}:{key}": html.escape(text)
        for language in LANGUAGES
        for key, text in _load_boot_messages(language).items()
    }
    return fill_template(page, assets.slots | messages)


def _write_text(file: Path, text: str) -> None:
    file.write_bytes(text.encode())
