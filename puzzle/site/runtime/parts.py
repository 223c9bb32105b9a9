"""Builds primary.wasm, deferred.wasm and interpreter.js from npm's Pyodide and the packs."""

import json
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path

from puzzle.site import node
from puzzle.site.packing.packs import Packs
from puzzle.site.runtime import glue, split
from puzzle.site.runtime.deferred_data import find_deferred_tables
from puzzle.site.runtime.wasm import (
    HEADER,
    ExternalKind,
    Module,
    Symbol,
    UpgradeError,
    require_assumption,
)

PYODIDE = node.PACKAGES / "pyodide"
_DIRECTORY = Path(__file__).parent
# A function of this size costs little more than its stub.
_MAX_TRIVIAL_FUNCTION_BYTES = 64


def build_runtime_files(packs: Packs) -> dict[str, bytes]:
    module = Module((PYODIDE / "pyodide.asm.wasm").read_bytes())
    loader = (PYODIDE / "pyodide.mjs").read_text("utf-8")
    source = (PYODIDE / "pyodide.asm.mjs").read_text("utf-8")
    trimmed, exports = glue.trim_exports(source, loader, module)
    trimmed = glue.trim_library(trimmed, loader, module)
    tables = find_deferred_tables(module)
    with tempfile.TemporaryDirectory() as temporary_directory:
        work_directory = Path(temporary_directory)
        interpreter = _bundle_interpreter(trimmed, work_directory)
        _write_startup_files(work_directory, packs)
        (work_directory / "instrumented.wasm").write_bytes(split.instrument_module(module))
        executed, pointers = json.loads(
            node.run_program("node", str(_DIRECTORY / "start.mjs"), "profile", temporary_directory)
        )
        primary = _add_transitive_callees(
            module,
            {
                *executed,
                *module.resolve_pointers(pointers),
                *_find_javascript_entry_points(module, exports),
            },
        )
        primary |= {
            function
            for function, body in enumerate(module.bodies)
            if len(body) <= _MAX_TRIVIAL_FUNCTION_BYTES
        }
        primary -= {function for table in tables for function in table.entry_functions}
        splitter = split.ModuleSplitter(module, primary, [table.addresses for table in tables])
        parts = {
            "primary.wasm": splitter.build_primary(exports),
            "deferred.wasm": splitter.build_deferred(),
        }
        for name, content in parts.items():
            (work_directory / name).write_bytes(content)
        _verify_split(work_directory)
    return {**parts, "interpreter.js": interpreter}


def build_unsplit_runtime_files() -> dict[str, bytes]:
    """Return the same files with all of Pyodide's wasm in primary.wasm, and its glue untrimmed."""
    source = glue.guard_trampoline((PYODIDE / "pyodide.asm.mjs").read_text("utf-8"))
    with tempfile.TemporaryDirectory() as temporary_directory:
        interpreter = _bundle_interpreter(source, Path(temporary_directory))
    return {
        "primary.wasm": (PYODIDE / "pyodide.asm.wasm").read_bytes(),
        "deferred.wasm": HEADER,
        "interpreter.js": interpreter,
    }


def _bundle_interpreter(trimmed: str, work_directory: Path) -> bytes:
    (work_directory / "glue.mjs").write_bytes(trimmed.encode())
    info = json.loads((PYODIDE / "pyodide-lock.json").read_bytes())["info"]
    script = node.bundle_entries(
        "loader/interpreter.js",
        defines={"PYODIDE_INFO": info},
        inject="loader/pyodide-shims.js",
        alias={"pyodide-glue": str(work_directory / "glue.mjs")},
    )
    (work_directory / "interpreter.mjs").write_bytes(script)
    return script


def _write_startup_files(work_directory: Path, packs: Packs) -> None:
    entries = packs.primary_entries
    names = sorted(
        {"play", *(pack for entry in entries for pack in packs.dependencies.get(entry, ()))}
    )
    for name in ("stdlib", *names):
        (work_directory / f"{name}.pack").write_bytes(packs.archives[name])
    (work_directory / "start.json").write_text(json.dumps({"packs": names, "starts": entries}))


def _find_javascript_entry_points(module: Module, exports: Iterable[Symbol]) -> Iterator[int]:
    """Return all exported functions but C++'s `__*`: which are called depends on the browser."""
    for name, kind, index in exports:
        if (
            kind == ExternalKind.FUNCTION
            and index >= module.imported_function_count
            and name[:2] != "__"
        ):
            yield index - module.imported_function_count


def _add_transitive_callees(module: Module, functions: Iterable[int]) -> set[int]:
    """Close `functions` under direct calls, to cover branches that the profile did not take."""
    primary = set(functions)
    pending = list(primary)
    while pending:
        discovered = {*module.find_callees(pending.pop())} - primary
        primary |= discovered
        pending += discovered
    return primary


def _verify_split(work_directory: Path) -> None:
    try:
        outcome = json.loads(
            node.run_program("node", str(_DIRECTORY / "start.mjs"), "check", str(work_directory))
        )
    except OSError as error:
        raise UpgradeError("its primary and deferred modules run when they are linked") from error
    for assumption, condition in outcome.items():
        require_assumption(condition, assumption)
