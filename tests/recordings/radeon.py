"""Checks the analysis of recordings from real Radeon GPUs against what is known about their programs.

Usage: radeon.py RPC FIELD_FOLDER
"""

import json
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from known_truth import run

MIB = 2**20


@dataclass(frozen=True)
class Truth:
    folder: str
    kernel: str
    # For each metric, the least and the greatest value that the program allows.
    bounds: dict[str, tuple[float, float]]


def about(value: float, tolerance: float = 0.001) -> tuple[float, float]:
    return value * (1 - tolerance), value * (1 + tolerance)


def written(size: int, l2_size: int) -> tuple[float, float]:
    """What is still dirty in the GL2 when the kernel ends is not counted."""
    return size - l2_size, size * 1.001


TRUTHS = [
    # Copies 1,048,576 doubles. This GPU's wavefront and instruction counts are about 1% high.
    Truth(
        "copy-results-gfx1151",
        "vecCopy",
        {
            "launch.waves": about(MIB / 32, 0.015),
            "vl1d.l2_read_bytes": about(8 * MIB),
            "vl1d.l2_write_bytes": about(8 * MIB),
            "fabric.read_bytes": about(8 * MIB),
            "fabric.write_bytes": written(8 * MIB, 2 * MIB),
            # Of one read and two writes for each line, only the second write finds it.
            "l2.hit_rate": about(100 / 3),
            "gl1.hit_rate": (0, 0.1),
            "lds.instructions": (0, 0),
            "valu.f64_instructions": (0, 0),
            "wave.busy_cu_occupancy": (80, 100),
        },
    ),
    # Each work-item reads 16 bytes of 256 MiB, so two reads of 128 bytes share each line of the GL2.
    Truth(
        "v3-counters-gfx1201",
        "read_f4",
        {
            "launch.waves": about(256 * MIB / 16 / 32, 0),
            "fabric.read_bytes": about(256 * MIB),
            "fabric.write_bytes": (0, 0),
            "l2.hit_rate": about(50, 0.005),
            "hbm.peak_bandwidth": about(640),
            "load.hbm": (50, 100),
        },
    ),
    Truth("v3-counters-gfx1201", "fillBuffer", {"fabric.write_bytes": written(256 * MIB, 8 * MIB)}),
    Truth("v3-counters-gfx1201-256mib", "read_f4", {"fabric.read_bytes": about(256 * MIB, 0.005)}),
    Truth("v3-counters-gfx1201-write", "write_f4", {"fabric.write_bytes": written(128 * MIB, 8 * MIB)}),
    # 57,856 bytes of LDS fit twice in 128 KiB, and each workgroup puts two wavefronts on each SIMD.
    Truth(
        "v3-json-llama-gfx1100",
        r"mul_mat_q<\(ggml_type\)12, 128, false>",
        {"occupancy.waves_per_simd": (4, 4), "hbm.peak_bandwidth": about(960)},
    ),
]
# Each pass of this run was made at the wrong power level, and must show it even alone.
ZEROS = "v3-counters-gfx1201-zeros"
PASSES = {
    "sanity": "valu.instructions",
    "gl2c_req": "l2.hits",
    "ea_rd": "fabric.read_bytes",
    "ea_wr": "fabric.write_bytes",
    "per_inst": "fabric.reads",
}


def averages(rpc: str, path: Path, metrics: list[str], *flags: str) -> tuple[dict[str, float | None], str]:
    """Each metric's average, and the warnings."""
    done = run(rpc, path, *flags, "-b", *metrics, "--output-format", "json", "--output-name", "-")
    if done.returncode:
        sys.exit(f"{path}: exit code {done.returncode}: {done.stderr}")
    rows = [row for table in json.loads(done.stdout)["workloads"][0]["tables"] for row in table["rows"]]
    values = {row.get("metric"): row["values"].get("avg", row["values"].get("value")) for row in rows}
    return {metric: values[metric] for metric in metrics}, done.stderr


def faults(rpc: str, field: Path) -> Iterator[str]:
    for truth in TRUTHS:
        got, _ = averages(rpc, field / truth.folder, list(truth.bounds), "--kernel-name", truth.kernel)
        for metric, (least, most) in truth.bounds.items():
            if (value := got[metric]) is None or not least <= value <= most:
                yield f"{truth.folder}: {metric} of {truth.kernel} is {value}, not {least} to {most}"
    for name, metric in PASSES.items():
        for folder in (ZEROS, "v3-counters-gfx1201"):
            got, warnings = averages(rpc, field / folder / name, [metric])
            if {got[metric] is None, "power level" in warnings} != {folder == ZEROS}:
                yield f"{folder}/{name}: {metric} is {got[metric]}, and the warnings are {warnings!r}"


if __name__ == "__main__":
    found = list(faults(sys.argv[1], Path(sys.argv[2])))
    print(*found, f"{len(found)} contradictions of what is known about the Radeon recordings", sep="\n")
    sys.exit(bool(found))
