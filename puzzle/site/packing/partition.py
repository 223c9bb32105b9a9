"""Assigns on-demand modules to packs, so that a page downloads no module twice or in vain."""

from collections import defaultdict
from collections.abc import Collection, Mapping


def partition_modules(
    entries: Mapping[str, Collection[str]],
) -> tuple[dict[str, list[str]], dict[str, list[str]]]:
    """Group modules by the entries that need them. Return modules by pack, and packs by entry."""
    groups = defaultdict(list)
    for module in sorted(set().union(*entries.values())):
        groups[frozenset(entry for entry in entries if module in entries[entry])].append(module)
    packs = {}
    dependencies: dict[str, list[str]] = {entry: [] for entry in sorted(entries)}
    for dependents, modules in groups.items():
        pack = min(dependents.intersection(modules) or modules).removeprefix("puzzle.")
        packs[pack] = modules
        for entry in dependents:
            dependencies[entry].append(pack)
    return packs, dependencies
