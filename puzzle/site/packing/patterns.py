"""Runs in Pyodide. Precompiles the regular expressions that modules compile at import time."""

import re
import sys
from collections import defaultdict
from collections.abc import Iterable
from importlib import import_module
from types import FrameType
from typing import Any

type PatternKey = tuple[str | bytes, int]  # the pattern and its flags

_keys_by_module: defaultdict[str, dict[PatternKey, None]] = defaultdict(dict)


def install_recorder() -> None:
    """Record each pattern under the innermost module that is being imported."""
    compile_cached = vars(re)["_compile"]

    def record_pattern(pattern: object, flags: int) -> object:
        frame: FrameType | None = sys._getframe()
        while frame and frame.f_code.co_name != "<module>":
            frame = frame.f_back
        if frame and (type(pattern) is str or type(pattern) is bytes):
            _keys_by_module[frame.f_globals["__name__"]][pattern, int(flags)] = None
        return compile_cached(pattern, flags)

    vars(re)["_compile"] = record_pattern


def compile_patterns(modules: Iterable[str]) -> dict[PatternKey, tuple[object, ...]]:
    """Return the arguments of `_sre.compile` for each pattern recorded under `modules`."""
    engine: Any = import_module("_sre")
    create_pattern = engine.compile
    engine.compile = _to_plain_arguments
    try:
        keys = (key for module in modules for key in _keys_by_module[module])
        return {key: import_module("re._compiler").compile(*key) for key in keys}
    finally:
        engine.compile = create_pattern


def _to_plain_arguments(
    pattern: str | bytes, flags: int, code: list[int], *groups: object
) -> tuple[object, ...]:
    """Return the arguments without subclasses of `int`, which `marshal` refuses."""
    return pattern, int(flags), list(map(int, code)), *groups
