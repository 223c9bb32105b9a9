"""Runs in Pyodide. A workload that resembles play, to find the C functions that play needs.

A function that this misses still works: calling it loads the deferred module.
"""

import asyncio
import builtins
import gc
import json
import operator
import posixpath
import sys
import traceback
import warnings
from array import array
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache, lru_cache, partial
from importlib import import_module
from itertools import product
from types import CodeType, ModuleType
from typing import Any

js, ffi = import_module("js"), import_module("pyodide.ffi")

# Modules and functions with side effects.
_EXCLUDED_NAMES = {
    "sys",
    "gc",
    "os",
    "asyncio",
    "sleep",
    "input",
    "help",
    "exit",
    "quit",
    "breakpoint",
}
# Byte offsets of the function pointers in PyTypeObject.
_TYPE_SLOTS = (
    24,
    44,
    60,
    64,
    68,
    72,
    76,
    92,
    96,
    100,
    108,
    112,
    136,
    140,
    148,
    152,
    156,
    160,
    164,
    196,
    200,
)
# Byte offset of each slot table in PyTypeObject, and its number of slots.
_SLOT_TABLES = {40: 4, 48: 36, 52: 10, 56: 3, 80: 2}
# Byte offset of the pointer to the C definition, for each type of member.
_DEFINITIONS = {
    "builtin_function_or_method": 8,
    "classmethod_descriptor": 20,
    "getset_descriptor": 20,
    "method_descriptor": 20,
}
# Byte offsets of `d_base` in PyWrapperDescrObject, and of `wrapper` in `struct wrapperbase`.
_WRAPPER_BASE_OFFSET = 20
_WRAPPER_FUNCTION_OFFSET = 12


def create_samples() -> list[Any]:
    """Return values that cover CPython's code paths for each character width and integer size."""
    strings = ["", "a b,1\n", "é b", "１　漢 ｶﾞa", "😀 a", "12", "utf-8", " ", "漢", b"YQ== a"]
    numbers = [0, 1, 3, -2, 300, 2.5, True, None, slice(1, None), slice(None, None, -1)]
    mixed = [
        (2, 1),
        [3, 1, 2],
        ["b", "漢"],
        ["b", "a"],
        [(2, "a"), (1, "b")],
        [0.5, 0.2],
        [1, 0.5],
        [[2], [1]],
        [1 << 40, 1],
        range(3),
    ]
    sets = [{"a": 1, 2: None}, {1, "a"}, frozenset({1}), {1: 2}.keys(), {1: 2}.items()]
    return [*strings, *numbers, *mixed, *sets, {1: 2}.values(), iter("ab"), bytearray(b"ab"), str]


def try_call(function: Callable[..., Any], *arguments: Any) -> None:
    with suppress(Exception):
        result = function(*arguments)
        if isinstance(result, Iterator):
            list(zip(range(9), result, strict=False))


def call_with_samples(function: Callable[..., Any]) -> None:
    try_call(function)
    for first in create_samples():
        try_call(function, first)
    for second in create_samples():
        for first in create_samples():
            try_call(function, first, second)


def iter_names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from iter_names(constant)


def collect_names(*prefixes: str) -> list[str]:
    modules = [module for name, module in sys.modules.items() if name.startswith(prefixes)]
    loaders = [
        (getattr(module.__loader__, "get_code", None), module.__name__) for module in modules
    ]
    return sorted({name for get, module in loaders if get for name in iter_names(get(module))})


def call_referenced_functions() -> None:
    """Call each built-in method and standard-library function that `puzzle` refers to."""
    names = [name for name in collect_names("puzzle.") if name not in _EXCLUDED_NAMES]
    libraries = [sys.modules.get(name) for name in names if name in sys.stdlib_module_names]
    for library, name in product([builtins, *filter(None, libraries)], names):
        function: Any = vars(library).get(name)
        if callable(function) and not name.startswith("_"):
            call_with_samples(function)
    for name, index in product(names, range(len(create_samples()))):
        if not name.startswith("_") and callable(getattr(create_samples()[index], name, None)):
            for arguments in (
                [],
                *([sample] for sample in create_samples()),
                ["a", "漢"],
                ["a", 1],
                [0, 2],
            ):
                try_call(getattr(create_samples()[index], name), *arguments)
    for name in operator.__all__:
        call_with_samples(getattr(operator, name))
        for first, second in product((1 << 40, -7 << 200, 1.5), (3, 1 << 35, 9 << 99)):
            if "pow" not in name and "lshift" not in name:
                try_call(getattr(operator, name), first, second)


def exercise_pattern_compiler() -> None:
    """Compile the precompiled patterns from source, as a pattern that is built at run time is."""
    compiled_patterns = vars(import_module("pack_importer"))["_compiled_patterns"]
    keys = list(compiled_patterns)
    compiled_patterns.clear()
    for pattern, flags in keys:
        import_module("re._compiler").compile(pattern, flags)


def exercise_codecs() -> None:
    """Encode and decode Unicode, which needs no table, with valid and invalid input."""
    texts = ("a", "é", "漢", "😀", "\ud800")
    codecs = ("utf-8", "utf-16", "utf-16-le", "ascii")
    for text, codec, errors in product(texts, codecs, ("strict", "replace", "surrogatepass")):
        try_call(text.encode, codec, errors)
        try_call(text.encode("utf-16", "surrogatepass").decode, codec, errors)


def exercise_standard_library() -> None:
    modules: dict[str, Any] = sys.modules
    for pattern, text in product(
        (r"(?i)^(?P<a>\w+?)\s*[,漢]*(?!x)|(.)\b", r"\s+", "a"), create_samples()
    ):
        compiled = modules["re"].compile(pattern)
        for method in (compiled.findall, compiled.finditer, compiled.split, compiled.fullmatch):
            try_call(method, text)
        try_call(compiled.sub, lambda match: repr((match[0], match.span(), match.groups())), text)
        try_call(compiled.sub, r"\g<0>-", text)
        with suppress(Exception):
            match = compiled.search(text)
            match.group(), match.start(), match.end(), match.groupdict(), match.lastgroup
    for value in create_samples():
        for style in ("{!r}", "{:02}", "{:,}", "{:.1f}", "{:.0%}", "{:x}", "{:g}", "{:>4}"):
            try_call(style.format, value)
        with suppress(TypeError):
            json.loads(json.dumps([value, 1 << 60], ensure_ascii=False))
            json.loads(json.dumps({"a": value}, sort_keys=True))
    try_call(json.loads, '{"a')
    for typecode in "bBhHiIlLqQ":  # Each has its own accessors.
        list(array(typecode, range(3)))
    posixpath.splitroot(posixpath.normpath("/a/漢.txt"))  # `pathlib` calls these.
    random = modules["random"].Random()
    for seed in (1, "a", 1 << 70):
        random.seed(seed)
        numbers = random.sample(range(3000), 1000)
        random.random(), random.getrandbits(64), random.shuffle(numbers)
    for keys in (numbers, [str(n) for n in numbers], [(n / 3, n) for n in numbers]):
        sorted(keys, reverse=True), dict.fromkeys(keys), set(keys), list(set(keys)).pop()
    date, timedelta = modules["datetime"].date, modules["datetime"].timedelta
    day = date.fromisoformat("2027-01-08").replace(day=1)
    days = sorted({day + timedelta(offset) - timedelta(days=1) for offset in range(3)})
    json.dumps([f"{day} {day:%Y}", (days[-1] - day).days, day.weekday(), date(2027, 1, 1) <= day])
    getters = operator.attrgetter("real"), operator.itemgetter(0), operator.methodcaller("copy")
    wrappers = cache(str), lru_cache(2)(str), partial(max, 1), partial(sorted, key=str), list[int]
    for function in (*getters, *wrappers):
        call_with_samples(function)
    # The interpreter specializes an instruction after it has run a few times.
    for (a, b), operator_symbol in product(((2, 0.5), (0.5, 2), (6, 3)), "+-*/&|^"):
        try_call(eval, f"[a {operator_symbol} b for _ in range(99)]", {"a": a, "b": b})
    gc.collect()


async def exercise_javascript_bridge() -> None:
    js_objects = js.eval("""[{a: {b: 1}, f: (...all) => all}, [1, "漢", null], new Map([[1, 2]]),
        new Uint8Array(3), new ArrayBuffer(2), new Error("a"), new URL("a:b").searchParams,
        {length: 1, 0: 1, item() {}, contains() {}, *[Symbol.iterator]() { yield 1 }}, () => 1]""")
    for js_object, value in product(js_objects, create_samples()):
        try_call(ffi.to_js, value)
        for function in (operator.eq, operator.contains, operator.getitem, operator.call):
            try_call(function, js_object, value)
        for unary in (bool, len, list, str, repr, hash, iter, ffi.to_js):
            try_call(unary, js_object)
        try_call(setattr, js_object, "c", value)
        try_call(getattr, js_object, "missing")
        try_call(delattr, js_object, "c")
    try_call(js.JSON.parse, "{")
    js_objects[3].to_bytes(), js_objects[4].to_bytes(), js_objects[1].to_py(), js_objects[0].to_py()
    js_objects[0].f(1 << 60, 2.5, "😀", a=1), js.Map.new(), js.Date.now()
    ffi.to_js({"a": [1, {"b": None}]})
    for handler in (
        ffi.create_proxy(lambda *_: None),
        ffi.create_proxy(len),
        ffi.create_proxy(lambda *_: 1),
    ):
        try_call(js_objects[1].forEach, handler)
        handler.destroy()
    js_objects[1].slice(2).forEach(ffi.create_once_callable(lambda *_: None))
    await js.Promise.resolve(1)
    with suppress(Exception):
        await js.Promise.reject(js_objects[5])
    async with asyncio.Lock():
        pending_task = asyncio.ensure_future(asyncio.sleep(9))
        pending_task.add_done_callback(lambda task: task.cancelled() or task.exception())
        await asyncio.gather(asyncio.sleep(0), asyncio.sleep(0.001))
        pending_task.cancel()
        await asyncio.gather(pending_task, return_exceptions=True)


def read_word(address: int) -> int:
    return int(sys.modules["pyodide_js"]._module.HEAPU32[address // 4])


def iter_function_pointers() -> Iterator[int]:
    """Yield the slots and accessors of every type, and each C method that page code refers to.

    The offsets are CPython's. A wrong one only puts the wrong functions in the primary module.
    """
    names = {*collect_names("puzzle.", "pyodide.webloop", "asyncio.", "random", "zipimport")}
    types: list[type] = [object]
    for type_ in types:
        subclasses: list[type] = type.__subclasses__(type_)
        types += (subclass for subclass in subclasses if subclass.__base__ is type_)
        yield from (read_word(id(type_) + offset) for offset in _TYPE_SLOTS)
        for offset, count in _SLOT_TABLES.items():
            if table := read_word(id(type_) + offset):
                yield from (read_word(table + 4 * slot) for slot in range(count))
    modules = [module for module in sys.modules.values() if type(module) is ModuleType]
    for owner in (*types, *modules):
        for name, member in vars(owner).items():
            type_name = type(member).__name__
            if type_name == "wrapper_descriptor":  # A special method, such as `object.__ne__`.
                wrapper_base = read_word(id(member) + _WRAPPER_BASE_OFFSET)
                yield read_word(wrapper_base + _WRAPPER_FUNCTION_OFFSET)
            # C code reads attributes too.
            if type_name in _DEFINITIONS and (name in names or type_name == "getset_descriptor"):
                yield read_word(read_word(id(member) + _DEFINITIONS[type_name]) + 4)


async def main() -> list[int]:
    """Run the workload. Return the function pointers that play may call indirectly."""
    warnings.simplefilter("ignore")
    gc.collect()  # Runs the traversal function of every module.
    gc.freeze()
    gc.enable()
    call_referenced_functions()
    exercise_pattern_compiler()
    exercise_codecs()
    exercise_standard_library()
    await exercise_javascript_bridge()
    try:
        vars(ModuleType("a"))["b"]
    except KeyError as error:
        traceback.format_exception(error)
    return sorted({*iter_function_pointers()})
