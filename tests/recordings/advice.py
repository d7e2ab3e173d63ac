"""Checks the advisor's findings on recordings from real GPUs against what is known about their programs."""

import json
import math
import os
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from known_truth import TRUTH, analyze, run

# A rule, the kernel that has its fault, and the same kernel cured.
PAIRS = [
    ("lds-bank-conflict", "lds-conflict-mi300x", "lds-padded-mi300x"),
    ("uncoalesced-access", "copy-strided-mi300x", "copy-coalesced-mi300x"),
    ("low-l2-reuse", "l2-low-hit-mi300x", "l2-high-hit-mi300x"),
]
# By a kernel's rank: rules that must fire for it, and rules that must not.
EXPECTED: dict[tuple[str, int], tuple[set[str], set[str]]] = {
    ("recordings/mi300x", 0): ({"excess-cycles", "no-verdict"}, {"bound-by-latency"}),
    ("recordings/mi300x-long-form", 0): ({"accumulator-equals-level"}, {"excess-cycles"}),
    ("recordings/mi200", 0): ({"bound-by-bandwidth"}, {"excess-cycles"}),
    # Its counters are not those of its kernels, which have one work-item.
    ("field/vmem-mi200", 1): ({"rate-above-peak"}, {"atomic-contention", "remote-memory", "bound-by-bandwidth"}),
    # The first of its two launches took 685 times as long as the second.
    ("field/openmp-mi300a", 0): ({"wild-dispatch", "no-verdict"}, set()),
    # It has 80 workgroups for 80 CUs, so room for a second one on each gains nothing.
    ("field/mla-mi308x", 0): ({"scratch-spill"}, {"occupancy-lds", "occupancy-vgpr"}),
    # A short kernel with a clear fault is not merely short.
    ("field/copy-strided-mi300x", 0): ({"bound-by-latency"}, {"bound-by-launch"}),
    ("field/lds-conflict-mi300x", 0): ({"bound-by-latency"}, {"bound-by-launch"}),
    # Both its VGPRs and its LDS must shrink, which is one finding.
    ("field/gemm-bf16-mi325x", 0): ({"occupancy-vgpr"}, {"occupancy-lds", "low-clock"}),
    # It keeps the matrix cores half busy, at 1,334 of 2,100 MHz.
    ("field/gemm-bf16-mi325x", 1): ({"low-clock"}, {"occupancy-vgpr"}),
    # A reduction of PyTorch's.
    ("field/gemm-bf16-mi325x", 3): (set(), {"scratch-spill", "small-grid"}),
    # One wild launch makes its vector ALUs look 130% busy.
    ("field/mla-mi308x", 1): ({"wild-dispatch"}, {"matrix-cores-idle"}),
    ("field/gemm-fp8-mi325x", 1): ({"lds-bank-conflict", "f8-not-counted"}, {"matrix-cores-idle"}),
    # The library's tuned GEMM runs one wavefront on each SIMD by design.
    ("field/gemm-bf16-mi325x", 2): ({"bound-by-compute"}, {"occupancy-vgpr", "occupancy-lds", "uncoalesced-access"}),
    # A long chain of multiply-adds is no matrix product.
    ("field/mixbench-mi200", 2): ({"bound-by-compute"}, {"matrix-cores-idle", "fp64-in-fp32"}),
}
SCREEN_LINES = 24
MI210 = "--specs-correction gpu_arch:gfx90a,cu_per_gpu:104,max_sclk:1700,max_mclk:1600"
# A rule, and the arguments that select a kernel before and after a change. In the order of the manual's table.
GAINS = [
    ("lds-bank-conflict", "lds-conflict-mi300x", "lds-padded-mi300x"),
    ("uncoalesced-access", "copy-strided-mi300x", "copy-coalesced-mi300x"),
    ("low-l2-reuse", f"v1-laplacian-before -k 0 {MI210}", "v1-laplacian-after -k 0"),
    ("low-l2-reuse", f"v1-stencils-mi200 -k 0 {MI210}", "v1-stencils-mi200 -k 7"),
    ("matrix-cores-idle", "gemm-fp8-mi325x -k 0", "gemm-fp8-mi325x -k 1"),
    ("narrow-access", "gemm-bf16-mi325x -k 0", "gemm-bf16-mi325x -k 2"),
    ("low-l2-reuse", "gemm-bf16-mi325x -k 1", "gemm-bf16-mi325x -k 2"),
]
VERIFIED = Path(__file__).parents[2] / "docs/reference/verified.md"


def advised(rpc: str, shared: Path, selection: str, *more: str) -> dict[str, Any]:
    name, *arguments = selection.split()
    options = [*arguments, *more, "--plugin", "advisor", "--output-format", "json", "--output-name", "-"]
    workload: dict[str, Any] = json.loads(run(rpc, shared / "field" / name, *options).stdout)["workloads"][0]
    return workload


def gain_faults(rpc: str, shared: Path) -> Iterator[str]:
    table = VERIFIED.read_text()
    for rule, before, after in GAINS:
        slow, fast = advised(rpc, shared, before), advised(rpc, shared, after)
        real = 100 * (1 - fast["kernels"][0]["mean_ns"] / slow["kernels"][0]["mean_ns"])
        gain = next(finding["gain"] for finding in slow["findings"] if finding["rule"] == rule)
        share = slow["kernels"][0]["pct"] / 100
        bound, likely = gain["percent_of_gpu_time"] / share, gain.get("likely_percent_of_gpu_time")
        if bound < real:
            yield f"{before}: {rule} promises at most {bound:.0f}%, and {real:.0f}% were gained"
        row = f"| `{rule}` | {bound:.0f} | {'none' if likely is None else round(likely / share)} | {real:.0f} |"
        if row not in table:
            yield f"{before}: {VERIFIED.name} lacks the row {row}"


def wording_faults(rpc: str, shared: Path) -> Iterator[str]:
    fortran = [it["advice"] for it in advised(rpc, shared, "openmp-mi300a -k 1")["findings"] if it["kind"] == "advice"]
    if not fortran or any("Triton" in advice or "HIP" in advice or "OpenMP" not in advice for advice in fortran):
        yield f"a Fortran loop is told: {fortran}"
    # The advisor blames the vector ALUs and the vector L1. The nearest roofs are those of integers and of the LDS.
    for selection in ("monte-carlo-mi308x -k 1", "gemm-bf16-mi325x -k 0"):
        roofline = next(it for it in advised(rpc, shared, selection, "-b", "4")["findings"] if it["id"] == "4.6")
        if "below-the-roofs" not in roofline["rule"] or "-bound" in roofline["title"]:
            yield f"{selection}: the roofline names a rival cause: {roofline['title']}"
    # It multiplies two matrices of 8192 by 8192.
    product = advised(rpc, shared, "gemm-fp8-mi325x -k 1")
    rate = next(it for it in product["findings"] if it["rule"] == "f8-not-counted")["evidence"][0]["value"]
    if not math.isclose(rate, 2 * 8192**3 / product["kernels"][0]["mean_ns"], rel_tol=0.001):
        yield f"the FP8 product's busy cycles give {rate} GFLOP/s"


def rules(rpc: str, path: Path, rank: int = 0, kind: str | None = None) -> set[str]:
    findings = [finding for finding in analyze(rpc, path)["findings"] if finding["summary"]]
    return {it["rule"] for it in findings if it.get("kernel_rank") in (rank, None) and kind in (None, it["kind"])}


def faults(rpc: str, shared: Path) -> Iterator[str]:
    yield from gain_faults(rpc, shared)
    yield from wording_faults(rpc, shared)
    for rule, faulty, cured in PAIRS:
        if rule not in rules(rpc, shared / "field" / faulty):
            yield f"{faulty}: {rule} did not fire"
        if advice := rules(rpc, shared / "field" / cured, kind="advice"):
            yield f"{cured}: the cure gets {advice}"
    for copy in TRUTH:
        if advice := rules(rpc, shared / "recordings" / copy, kind="advice"):
            yield f"{copy}: a healthy copy gets {advice}"
    # With its clocks given, more rules can be checked on the copy whose L2 channels were recorded wrongly.
    clocks = ["--specs-correction", "max_sclk:2200,max_mclk:1900"]
    if "▲" in run(rpc, shared / "recordings/mi350", "--summary", *clocks).stdout:
        yield "mi350: a healthy copy gets advice"
    for (name, rank), (wanted, unwanted) in EXPECTED.items():
        found = rules(rpc, shared / name, rank)
        if wanted - found or unwanted & found:
            yield f"{name}, kernel {rank}: lacks {wanted - found}, and has {unwanted & found}"
        command = [rpc, "analyze", "-p", name, "--summary"]
        environment = os.environ | {"COLUMNS": "80"}
        summary = subprocess.run(command, cwd=shared, env=environment, capture_output=True, text=True, check=True)
        if summary.stdout.count("\n") >= SCREEN_LINES:
            yield f"{name}: the summary does not fit one screen"


def main() -> int:
    found = list(faults(str(Path(sys.argv[1]).resolve()), Path(sys.argv[2])))
    print(*found, f"advisor: {len(found)} faults", sep="\n")
    return int(bool(found))


if __name__ == "__main__":
    sys.exit(main())
