"""What the simulated GPUs ran and gave, by their own journal."""

import bisect
import json
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple


class Event(NamedTuple):
    block: str
    number: int
    is_accumulated: bool = False


@dataclass
class KernelRun:
    waves: int
    start_ns: int
    duration_ns: int
    samples: int
    traced_waves: int
    # Each event's values, one for each instance, if the counters were read after this kernel.
    reading: dict[Event, list[int]] = field(default_factory=dict)
    kernels_in_reading: int = 0


class CopyRun(NamedTuple):
    bytes: int
    start_ns: int
    duration_ns: int


class Journal:
    def __init__(self, path: Path) -> None:
        self.copies: list[CopyRun] = []
        self._by_serial: dict[tuple[int, int], KernelRun] = {}
        self._by_gpu: dict[tuple[int, int], list[KernelRun]] = defaultdict(list)
        with path.open() as lines:
            for line in lines:
                self._add(line)

    def _add(self, line: str) -> None:
        entry = json.loads(line)
        if entry["kind"] == "kernel":
            run = KernelRun(*(entry[key] for key in ["waves", "start_ns", "duration_ns", "samples", "traced_waves"]))
            self._by_serial[entry["pid"], entry["serial"]] = run
            self._by_gpu[entry["pid"], entry["gpu"]].append(run)
        elif entry["kind"] == "copy":
            self.copies.append(CopyRun(entry["bytes"], entry["start_ns"], entry["duration_ns"]))
        elif entry["kind"] == "reading" and entry["kernels"]:
            run = self._by_serial[entry["pid"], entry["serial"]]
            run.kernels_in_reading = entry["kernels"]
            run.reading = {Event(it["block"], it["event"], it["accumulated"]): it["values"] for it in entry["counters"]}

    def kernels(self) -> list[KernelRun]:
        return list(self._by_serial.values())

    def kernel_nearest_to(self, pid: int, gpu: int, start_ns: int) -> KernelRun:
        runs = self._by_gpu[pid, gpu]
        after = bisect.bisect(runs, start_ns, key=lambda run: run.start_ns)
        return min(runs[max(after - 1, 0) : after + 1], key=lambda run: abs(run.start_ns - start_ns))
