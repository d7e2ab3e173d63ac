"""Reads ranges back, from a workload's tables as docs/reference/workload-format.md describes them, and nests them."""

from __future__ import annotations

import re
import struct
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

MARKER = re.compile(
    r"(?P<name>.+?):(?P<location>n/a|[^:]+:\d+)\|seqNr=(?P<seqNr>[^|]+)\|tid=(?P<tid>[^|]+)\|ftid=(?P<ftid>[^|]+)"
    r"\|ltid=(?P<ltid>[^|]+)\|scope=(?P<scope>[^|]+)\|args=(?P<args>[^|]+)\|(?P<framework>torch|triton)"
)


@dataclass
class Range:
    message: str
    thread: int
    start: int
    end: int | None = None
    children: list[Range] = field(default_factory=list)

    def __getitem__(self, key: str) -> str:
        """A user's range has only a name."""
        match = MARKER.fullmatch(self.message)
        return match[key] if match else self.message if key == "name" else ""

    def walk(self) -> Iterator[Range]:
        yield self
        for child in self.children:
            yield from child.walk()

    def all(self, name: str) -> list[Range]:
        return [it for it in self.walk() if it["name"] == name]

    def first(self, name: str) -> Range:
        found = self.all(name)
        assert found, f"no {name} among {sorted({it['name'] for it in self.walk()})}"
        return found[0]

    def names(self) -> list[str]:
        return [child["name"] for child in self.children]


class Rows:
    def __init__(self, path: Path) -> None:
        file, self.bytes, self.at = path.read_bytes() if path.exists() else b"", bytearray(), 0
        offset = 12
        while offset < len(file):
            (length,) = struct.unpack_from("<I", file, offset)
            self.bytes += file[offset + 12 : offset + 12 + length]
            offset += 12 + length

    def __bool__(self) -> bool:
        return self.at < len(self.bytes)

    def number(self) -> int:
        value = shift = 0
        while True:
            byte, self.at = self.bytes[self.at], self.at + 1
            value, shift = value | (byte & 127) << shift, shift + 7
            if byte < 128:
                return value

    def text(self) -> str:
        length = self.number()
        self.at += length
        return self.bytes[self.at - length : self.at].decode()


def nest(ranges: list[Range]) -> Range:
    """`ranges` are in the order in which they began."""
    root = Range("", 0, 0)
    stacks: dict[int, list[Range]] = {}
    for it in ranges:
        stack = stacks.setdefault(it.thread, [root])
        while (end := stack[-1].end) is not None and end <= it.start:
            stack.pop()
        stack[-1].children.append(it)
        stack.append(it)
    return root


def of_process(folder: Path) -> Range:
    ranges = {}
    starts, ends = Rows(folder / "ranges.table"), Rows(folder / "range_ends.table")
    while starts:
        identity, _kind, thread, start = (starts.number() for _ in range(4))
        ranges[identity] = Range(starts.text(), thread, start)
    while ends:
        identity = ends.number()
        ranges[identity].end = ends.number()
    return nest(list(ranges.values()))


def of_workload(folder: Path) -> list[Range]:
    return [of_process(table.parent) for table in sorted(folder.glob("*/*/ranges.table"))]
