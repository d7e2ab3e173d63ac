"""The dispatches that rpc stored in a workload."""

import json
import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from suite.tables import Row, rows, rows_by_id

KERNELS = ["gemm", "saxpy", "copy"]
WAVE_SIZE = 64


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
    start_ns: int | None
    duration_ns: int | None
    # By counter and channel. The channel of a sum is None.
    values: dict[tuple[str, int | None], float]
    samples: list[Row]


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
            gpu=launch["node"] - 1,  # node 0 is the CPU
            kernel=short_name(kernels[launch["kernel"]]["symbol"]),
            occurrence=launch["occurrence"],
            waves=math.prod(launch["grid"].values()) // WAVE_SIZE,
            range=None if launch["range"] is None else ranges[launch["range"]]["message"],
            start_ns=timing.get("start_ns"),
            duration_ns=timing.get("duration_ns"),
            values=values.get(launch["id"], {}),
            samples=samples[launch["id"]],
        )


def stored_dispatches(workload: Path) -> list[Dispatch]:
    processes = sorted(status.parent for status in workload.glob("*/*/status.json"))
    return [dispatch for process in processes for dispatch in dispatches_of(process)]
