"""Times rpc on real traces beside TraceLens, and on a synthetic PyTorch trace of 200 MB and one of 2 GB."""

import argparse
import json
import sys
import tempfile
from pathlib import Path

from cost import JSON, Cost, measure
from inputs import pytorch_trace

# Each trace's folder, the program of TraceLens that reads it, and how many times faster rpc must be.
REAL_TRACES = [
    ("torch-rccl-resnet-mi300x", "TraceLens_generate_perf_report_pytorch", 25),
    ("v3-json-training-gfx950", "TraceLens_generate_perf_report_rocprof", 8),
]
SIZES = (200_000_000, 2_000_000_000)
# Of the time for each byte of the larger trace, against the smaller.
MOST_SLOWDOWN = 1.25
MOST_MEGABYTES = 1000


def best(command: list[str], repeats: int) -> Cost:
    """The shortest times, and the largest memory."""
    costs = [measure(command, quiet=True) for _ in range(repeats)]
    return Cost(min(it.seconds for it in costs), min(it.cpu_seconds for it in costs), max(it.megabytes for it in costs))


def report(name: str, program: str, cost: Cost, base: Cost) -> None:
    cells = f"{cost.seconds:.2f} | {cost.cpu_seconds:.2f} | {cost.megabytes:.0f}"
    ratios = f"{cost.seconds / base.seconds:.1f} | {cost.cpu_seconds / base.cpu_seconds:.1f}"
    print(f"| {name} | {program} | {cells} | {ratios} |", flush=True)


def beside_tracelens(rpc: str, programs: Path, traces: Path, scratch: Path, repeats: int) -> list[str]:
    """Returns the goals that were missed."""
    missed = []
    for name, program, goal in REAL_TRACES:
        (trace,) = (traces / name).glob("*.json.gz")
        output = ["--output_xlsx_path", str(scratch / "report.xlsx")]
        theirs = best([str(programs / program), "--profile_json_path", str(trace), *output], repeats)
        ours = best([rpc, "analyze", "-p", str(trace)], repeats)
        report(name, "rpc", ours, ours)
        report(name, "TraceLens", theirs, ours)
        if theirs.seconds < goal * ours.seconds:
            missed.append(f"{name}: rpc is not {goal} times faster than TraceLens")
    return missed


def in_proportion(rpc: str, scratch: Path, repeats: int) -> list[str]:
    """Returns the goals that were missed."""
    trace, costs = scratch / "synthetic.pt.trace.json", []
    command = [rpc, "analyze", "-p", str(trace)]
    for size in SIZES:
        kernels = pytorch_trace.write(trace, size)
        saved = json.loads(measure([*command, *JSON]).output)
        (workload,) = saved["workloads"]
        step = next(table for table in workload["tables"] if table["id"] == "timeline.step")["rows"][0]["values"]
        if sum(kernel["count"] for kernel in workload["kernels"]) != kernels:
            sys.exit("rpc did not count every kernel")
        if round(step["time"] / 1000) != pytorch_trace.LAYERS * pytorch_trace.LAYER_US:
            sys.exit("rpc did not find the step's time")
        costs.append(best(command, repeats))
        report(f"synthetic, {size / 1e9:g} GB", "rpc", costs[-1], costs[0])
    small, large = costs
    goals = {
        "the time is out of proportion": large.seconds / small.seconds > MOST_SLOWDOWN * SIZES[1] / SIZES[0],
        f"the memory is over {MOST_MEGABYTES} MB": large.megabytes > MOST_MEGABYTES,
    }
    return [f"the large trace: {text}" for text, is_missed in goals.items() if is_missed]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rpc", help="a release build")
    parser.add_argument("--tracelens", type=Path, help="the folder of its programs. Without it, only rpc is timed")
    parser.add_argument("--traces", type=Path, default=Path("../shared/field"), help="holds the real traces' folders")
    parser.add_argument("--no-synthetic", action="store_true", help="leave out the traces that need 2 GB in TMPDIR")
    parser.add_argument("--repeats", type=int, default=3, help="the fastest counts")
    arguments = parser.parse_args()
    print(
        "| Trace | Program | Seconds | CPU seconds | Peak MB | Time ratio | CPU ratio |\n|---|---|--:|--:|--:|--:|--:|"
    )
    missed = []
    with tempfile.TemporaryDirectory() as folder:
        rpc, scratch, repeats = arguments.rpc, Path(folder), arguments.repeats
        if arguments.tracelens:
            missed += beside_tracelens(rpc, arguments.tracelens, arguments.traces, scratch, repeats)
        if not arguments.no_synthetic:
            missed += in_proportion(rpc, scratch, repeats)
    sys.exit("\n".join(missed) or None)


if __name__ == "__main__":
    main()
