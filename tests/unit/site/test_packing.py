"""Pack partitioning, and the errors for a Pyodide that violates the build's assumptions."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from puzzle.site.packing.partition import partition_modules
from puzzle.site.runtime import deferred_data, glue, wasm
from puzzle.site.runtime.parts import PYODIDE

NAMES = st.sampled_from("abcdefgh")


@given(st.dictionaries(NAMES, st.sets(NAMES)))
def test_partition_gives_each_entry_exactly_its_modules_without_duplicates(entries):
    packs, dependencies = partition_modules(entries)
    for entry, modules in entries.items():
        packed = [module for pack in dependencies[entry] for module in packs[pack]]
        assert sorted(packed) == sorted(modules)
    assert sum(map(len, packs.values())) == len(set().union(*entries.values()))


@given(st.integers(0, 2**31 - 1))
def test_integers_round_trip(value):
    assert wasm.Reader(wasm.encode_integer(value)).read_integer() == value
    assert wasm.Reader(wasm.encode_constant(value) + wasm.END).read_constant() == value


@pytest.fixture(scope="module")
def pyodide():
    return (PYODIDE / "pyodide.asm.wasm").read_bytes()


def test_a_pyodide_whose_tables_have_changed_fails_the_build(pyodide):
    changed = wasm.Module(pyodide.replace(b"COMBINING ANUSVARA"[1:], b"-" * 17))
    with pytest.raises(wasm.UpgradeError, match="large tables of PyInit_unicodedata"):
        deferred_data.find_deferred_tables(changed)


def test_unknown_section_or_glue_fails_the_build(pyodide):
    with pytest.raises(wasm.UpgradeError, match="no further section 8"):
        wasm.Module(pyodide + b"\x08\x01\x00")
    script = (PYODIDE / "pyodide.asm.mjs").read_text("utf-8").replace("PyEMTrampolinePtr", "Other")
    with pytest.raises(wasm.UpgradeError, match="trampoline"):
        glue.trim_exports(script, "", wasm.Module(pyodide))
