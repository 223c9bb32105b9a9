"""Runs in Pyodide. Compiles modules to the shipped bytecode, and caches it between builds."""

import ast
import marshal
import sys
import zipimport
from importlib import import_module
from importlib.machinery import SourceFileLoader
from importlib.util import MAGIC_NUMBER
from pathlib import Path
from types import CodeType
from typing import Any

SOURCE = "/work/source/"
CACHE = Path("/cache")

# PEP 552: a hash-based file that is never checked against its source, and so needs no hash.
_HEADER = MAGIC_NUMBER + (1).to_bytes(4, "little") + bytes(8)
# An entry of a line table: eight more code units on the same line.
_SAME_LINE = b"\xef\x00"
# No code reads the function annotations of these modules at run time.
_UNINSPECTED_PATHS = (
    "puzzle/",
    "pyodide/webloop.py",
    "_pyodide/_core_docs.py",
    "_pyodide/_base.py",
)
# Importing `hashlib` here would make the tracer ship it.
_sha256 = import_module("_sha2").sha256


def get_import_path(file: str) -> str:
    """Return the path of `file` relative to its import root."""
    return file.removeprefix(SOURCE).rpartition(".zip/")[2].rpartition("/site-packages/")[2]


def compile_cached(file: str, source: bytes) -> Path:
    name = get_import_path(file)
    cached = CACHE / _sha256(name.encode() + source).hexdigest()
    if not cached.exists():
        tree = ast.parse(source, name)
        if name.startswith(_UNINSPECTED_PATHS):
            _strip_function_annotations(tree)
        _set_dataclass_docstrings(tree)
        code = compile(tree, name, "exec", dont_inherit=True, optimize=2)
        temporary_file = cached.with_suffix(".part")
        temporary_file.write_bytes(_HEADER + marshal.dumps(_strip_line_table(code)))
        temporary_file.rename(cached)
    return Path(cached)


def _strip_function_annotations(tree: ast.Module) -> None:
    """Remove what only mypy reads. Each annotated function would ship a second code object."""
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            node.returns = None
            node.type_params = []
        elif isinstance(node, ast.arg):
            node.annotation = None


def _set_dataclass_docstrings(tree: ast.Module) -> None:
    """Set `__doc__` of each dataclass, which would otherwise be generated from its signature."""
    for node in ast.walk(tree):
        if isinstance(node, ast.ClassDef) and any(
            "'dataclass'" in ast.dump(decorator) for decorator in node.decorator_list
        ):
            node.body += ast.parse("__doc__ = '-'").body


def _strip_line_table(code: CodeType) -> CodeType:
    """Return `code` a sixth smaller. Tracebacks then give only each function's first line."""
    constants = (
        _strip_line_table(constant) if isinstance(constant, CodeType) else constant
        for constant in code.co_consts
    )
    lines = _SAME_LINE * (len(code.co_code) // 16 + 1)
    return code.replace(co_consts=tuple(constants), co_linetable=lines)


def load_code(file: str, source: bytes) -> CodeType:
    code: CodeType = marshal.loads(compile_cached(file, source).read_bytes()[len(_HEADER) :])
    return code


def install_import_cache() -> None:
    sys.dont_write_bytecode = True
    vars(zipimport)["_compile_source"] = load_code
    loader: Any = SourceFileLoader
    loader.source_to_code = lambda _, source, file: load_code(file, source)
