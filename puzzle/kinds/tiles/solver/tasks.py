"""Helpers for tasks: generators that run in short time slices, so the page stays responsive."""

import zlib
from collections.abc import Generator, Iterator, Mapping

# A task yields the number of positions that it visited in each slice.
type SolverTask[T] = Generator[int, None, T]
type TableFiles = Mapping[str, bytes]

POSITIONS_PER_SLICE = 100
BYTES_PER_SLICE = 1 << 16

_table_cache: dict[str, bytearray] = {}


def drain_in_batches[T](items: list[T]) -> Iterator[list[T]]:
    """Remove and yield the elements of `items` in batches, so that deallocation is incremental."""
    while items:
        batch = items[:POSITIONS_PER_SLICE]
        del items[:POSITIONS_PER_SLICE]
        yield batch


def decompress_table(name: str, files: TableFiles, size: int) -> SolverTask[bytearray]:
    """Return the `size` decompressed bytes of `files[name]`. Raise ValueError if it is corrupt.

    Only a complete table is cached, because the caller may abandon the task at any yield.
    """
    if name not in _table_cache:
        table = bytearray(size)
        decompressor = zlib.decompressobj()
        compressed = files[name]
        offset = 0
        while chunk := decompressor.decompress(compressed, BYTES_PER_SLICE):
            table[offset : offset + len(chunk)] = chunk
            offset += len(chunk)
            compressed = decompressor.unconsumed_tail
            yield 0
        if offset != size or not decompressor.eof:
            raise ValueError(f"table {name} is corrupt: expected {size} decompressed bytes")
        _table_cache[name] = table
    return _table_cache[name]
