"""Checks the analysis of recordings from real GPUs against what is known about their programs."""

import csv
import json
import math
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

Workload = dict[str, Any]

# Every recording is three launches of a copy of 1,048,576 doubles.
WAVES = 16384
BYTES = 8 * 2**20
LAUNCH = {"launch.waves": WAVES}
INTO_L2 = {"vl1d.l2_read_bytes": BYTES, "vl1d.l2_write_bytes": BYTES}
READ = {"fabric.read_bytes": BYTES}
WRITTEN = {"fabric.write_bytes": BYTES}
# docs/guide/from-rocprof-compute.md says why some recordings cannot show all of it.
TRUTH = {
    "mi100": LAUNCH | INTO_L2 | READ,
    "mi200": LAUNCH | INTO_L2 | READ,
    "mi200-l2-only": READ,
    "mi200-roofline-only": INTO_L2 | READ,
    "mi300a": LAUNCH | INTO_L2 | READ | WRITTEN,
    "mi300x": LAUNCH | INTO_L2 | READ | WRITTEN,
    "mi300x-long-form": LAUNCH | INTO_L2 | READ | WRITTEN,
    "mi300x-rounded-timestamps": LAUNCH | INTO_L2 | READ | WRITTEN,
    "mi300x-sq-only": LAUNCH,
    "mi350": LAUNCH | INTO_L2 | WRITTEN,
}
EMPTY = "mi200-nothing-matched"
APPLICATIONS = ["openmp-mi300a", "gemm-bf16-mi325x", "monte-carlo-mi308x", "vmem-mi200"]
# From AMD's data sheets. The sysinfo.csv of each gives another value.
HBM_PEAKS = {"openmp-mi300a": 5300, "gemm-bf16-mi325x": 6000, "gemm-fp8-mi325x": 6000, "mla-mi308x": 5300}


def run(rpc: str, path: Path, *arguments: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run([rpc, "analyze", "-p", path, *arguments], capture_output=True, text=True, check=False)


def analyze(rpc: str, path: Path) -> Workload:
    done = run(rpc, path, "--output-format", "json", "--output-name", "-")
    if done.returncode:
        sys.exit(f"{path.name}: exit code {done.returncode}: {done.stderr}")
    workload: Workload = json.loads(done.stdout)["workloads"][0]
    return workload


def differences(workload: Workload, truth: dict[str, int], tolerance: float) -> Iterator[str]:
    rows = [row for table in workload["tables"] for row in table["rows"]]
    averages = {row.get("metric"): row["values"]["avg"] for row in rows if "avg" in row["values"]}
    for metric, want in truth.items():
        got = averages.get(metric)
        if got is None or not math.isclose(got, want, rel_tol=0 if metric in LAUNCH else tolerance):
            yield f"{metric} is {got}, not {want}"


def check_recording(rpc: str, path: Path) -> Iterator[str]:
    printed = run(rpc, path)
    if path.name == EMPTY:
        if printed.returncode != 2 or "no dispatch" not in printed.stderr.lower():
            yield f"exit code {printed.returncode}: {printed.stderr}"
        return
    if printed.returncode or "vecCopy" not in printed.stdout:
        yield f"no tables, exit code {printed.returncode}: {printed.stderr}"
    # Code and kernel arguments are read too.
    yield from differences(analyze(rpc, path), TRUTH[path.name], tolerance=0.01)


def check_application(rpc: str, path: Path, expected: dict[str, str]) -> Iterator[str]:
    kernels = analyze(rpc, path)["kernels"]
    got = {
        "dispatches": sum(kernel["count"] for kernel in kernels),
        "kernels": len(kernels),
        "top_count": kernels[0]["count"],
        "top_sum_ns": round(kernels[0]["sum_ns"] or 0),
    }
    # An empty cell leaves the value open.
    wrong = {key: value for key, value in got.items() if expected[key] and value != int(expected[key])}
    yield from (f"{key} is {value}, not {expected[key]}" for key, value in wrong.items())
    if expected["top_kernel_contains"] not in kernels[0]["name"]:
        yield f"the top kernel is {kernels[0]['name'][:80]}"


def faults(rpc: str, shared: Path) -> Iterator[tuple[str, str]]:
    recordings = {path.name for path in (shared / "recordings").iterdir() if (path / "sysinfo.csv").exists()}
    for name in sorted(recordings | {*TRUTH, EMPTY}):
        yield from ((name, fault) for fault in check_recording(rpc, shared / "recordings" / name))
    field = shared / "field"
    with (field / "expected.csv").open(newline="") as file:
        expected = {row["path"]: row for row in csv.DictReader(file)}
    for name in APPLICATIONS:
        yield from ((name, fault) for fault in check_application(rpc, field / name, expected[name]))
    for name, peak in HBM_PEAKS.items():
        wrong = differences(analyze(rpc, field / name), {"hbm.peak_bandwidth": peak}, tolerance=0.03)
        yield from ((name, fault) for fault in wrong)


def main() -> int:
    found = [f"{name}: {fault}" for name, fault in faults(sys.argv[1], Path(sys.argv[2]))]
    print(*found, f"{len(found)} contradictions of what is known about the recordings", sep="\n")
    return int(bool(found))


if __name__ == "__main__":
    sys.exit(main())
