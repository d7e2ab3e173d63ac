"""The dispatches, calls and copies that rpc stored in a workload."""

import json
import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from suite.tables import Row, rows, rows_by_id

KERNELS = ["gemm", "saxpy", "copy"]
WAVE_SIZE = 64
LIBRARIES = ["HIP", "RCCL"]
DIRECTIONS = ["host to host", "host to GPU", "GPU to host", "GPU to GPU"]


@dataclass
class Dispatch:
    run: str
    pid: int
    has_process_finished: bool
    thread: int
    gpu: int
    kernel: str
    occurrence: int
    waves: int
    range: str | None
    correlation: int
    start_ns: int | None
    duration_ns: int | None
    # By counter and channel. The channel of a sum is None.
    values: dict[tuple[str, int | None], float]
    samples: list[Row]


@dataclass
class Call:
    library: str
    function: str
    thread: int
    correlation: int
    start_ns: int
    end_ns: int


@dataclass
class Copy:
    direction: str
    # The GPUs at its ends. The host is None.
    source: int | None
    destination: int | None
    bytes: int | None
    correlation: int
    start_ns: int
    duration_ns: int


def gpu_of(node: int) -> int:
    return node - 1  # node 0 is the CPU


def short_name(symbol: str) -> str:
    return next((name for name in KERNELS if name in symbol), symbol)


def values_by_dispatch(process: Path) -> dict[int, dict[tuple[str, int | None], float]]:
    columns = {
        layout["id"]: [(it["counter"], it["instance"] and it["instance"]["index"]) for it in layout["columns"]]
        for layout in rows(process, "counter_layouts")
    }
    return {
        row["id"]: dict(zip(columns[row["layout"]], row["values"], strict=True))
        for row in rows(process, "counter_values")
    }


def dispatches_of(process: Path) -> Iterator[Dispatch]:
    status = json.loads((process / "status.json").read_text())
    kernels, timings, ranges = (rows_by_id(process, table) for table in ["kernels", "timings", "ranges"])
    values = values_by_dispatch(process)
    samples = defaultdict(list)
    for sample in rows(process, "samples"):
        samples[sample["dispatch"]].append(sample)

    for launch in sorted(rows(process, "launches"), key=lambda launch: launch["id"]):
        timing = timings.get(launch["id"], {})
        yield Dispatch(
            run=process.parent.name,
            pid=status["pid"],
            has_process_finished=status["state"] == "finished",
            thread=launch["thread"],
            gpu=gpu_of(launch["node"]),
            kernel=short_name(kernels[launch["kernel"]]["symbol"]),
            occurrence=launch["occurrence"],
            waves=math.prod(launch["grid"].values()) // WAVE_SIZE,
            range=None if launch["range"] is None else ranges[launch["range"]]["message"],
            correlation=launch["correlation"],
            start_ns=timing.get("start_ns"),
            duration_ns=timing.get("duration_ns"),
            values=values.get(launch["id"], {}),
            samples=samples[launch["id"]],
        )


def calls_of(process: Path) -> Iterator[Call]:
    functions = rows_by_id(process, "functions")
    for row in sorted(rows(process, "calls"), key=lambda row: row["start_ns"]):
        function = functions[row["function"]]
        yield Call(
            library=LIBRARIES[function["library"]],
            function=function["name"],
            thread=row["thread"],
            correlation=row["correlation"],
            start_ns=row["start_ns"],
            end_ns=row["start_ns"] + row["duration_ns"],
        )


def copies_of(process: Path) -> Iterator[Copy]:
    for row in sorted(rows(process, "copies"), key=lambda row: row["start_ns"]):
        yield Copy(
            direction=DIRECTIONS[row["direction"]],
            source=None if row["source"] is None else gpu_of(row["source"]),
            destination=None if row["destination"] is None else gpu_of(row["destination"]),
            bytes=row["bytes"],
            correlation=row["correlation"],
            start_ns=row["start_ns"],
            duration_ns=row["duration_ns"],
        )


def processes_of(workload: Path) -> list[Path]:
    return sorted(status.parent for status in workload.glob("*/*/status.json"))
