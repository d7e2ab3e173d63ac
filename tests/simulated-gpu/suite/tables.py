"""Reads a process's tables as the manual describes them, so that no code of rpc stands between them and a test."""

import io
import struct
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

Row = dict[str, Any]
Decoder = Callable[[io.BytesIO], Any]

FILE_HEADER_BYTES = 12
FRAME_HEADER = struct.Struct("<III")


def byte(data: io.BytesIO) -> int:
    return data.read(1)[0]


def number(data: io.BytesIO) -> int:
    """Seven bits to a byte, lowest first. The top bit says that another byte follows."""
    first = byte(data)
    return first if first < 0x80 else first & 0x7F | number(data) << 7


def double(data: io.BytesIO) -> float:
    return float(struct.unpack("<d", data.read(8))[0])


def text(data: io.BytesIO) -> str:
    return data.read(number(data)).decode()


def optional(inner: Decoder) -> Decoder:
    return lambda data: inner(data) if byte(data) else None


def sequence(inner: Decoder) -> Decoder:
    return lambda data: [inner(data) for _ in range(number(data))]


def record(**fields: Decoder) -> Decoder:
    return lambda data: {name: decode(data) for name, decode in fields.items()}


SIZE = record(x=number, y=number, z=number)
INSTANCE = record(index=number, coordinates=sequence(record(dimension=text, position=number)))
SNAPSHOT = record(waves=byte, instruction_type=byte, stall_reason=optional(byte))
TABLES = {
    "kernels": record(
        id=number, code_object=number, symbol=text, sgprs=number, vgprs=optional(number), agprs=optional(number)
    ),
    "launches": record(
        id=number,
        kernel=number,
        node=number,
        queue=number,
        thread=number,
        launched_ns=optional(number),
        range=optional(number),
        correlation=number,
        grid=SIZE,
        workgroup=SIZE,
        lds_bytes=number,
        scratch_bytes=number,
        occurrence=number,
        counter_set=optional(number),
    ),
    "timings": record(id=number, start_ns=number, duration_ns=number),
    "counter_layouts": record(
        id=number, counter_set=number, columns=sequence(record(counter=text, instance=optional(INSTANCE)))
    ),
    "counter_values": record(id=number, layout=number, values=sequence(double)),
    "ranges": record(id=number, kind=number, thread=number, start_ns=number, message=text),
    "functions": record(id=number, library=number, name=text),
    "calls": record(function=number, thread=number, correlation=number, start_ns=number, duration_ns=number),
    "copies": record(
        direction=number,
        source=optional(number),
        destination=optional(number),
        bytes=optional(number),
        stream=optional(number),
        correlation=number,
        start_ns=number,
        duration_ns=number,
    ),
    "samples": record(
        dispatch=number, node=number, code_object=number, offset=number, lanes=byte, snapshot=optional(SNAPSHOT)
    ),
}


def payloads(path: Path) -> Iterator[bytes]:
    with path.open("rb") as file:
        file.seek(FILE_HEADER_BYTES)
        while len(header := file.read(FRAME_HEADER.size)) == FRAME_HEADER.size:
            length, _, _ = FRAME_HEADER.unpack(header)
            # The last frame of a process that died may be cut short.
            if len(payload := file.read(length)) == length:
                yield payload


def rows(process: Path, table: str) -> Iterator[Row]:
    path = process / f"{table}.table"
    for payload in payloads(path) if path.exists() else []:
        data = io.BytesIO(payload)
        while data.tell() < len(payload):
            yield TABLES[table](data)


def rows_by_id(process: Path, table: str) -> dict[int, Row]:
    return {row["id"]: row for row in rows(process, table)}
