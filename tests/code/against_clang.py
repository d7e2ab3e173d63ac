"""Holds the analysis of compiled code to what clang reports, and to what the kernels of kernels.hip are known to do.

Usage: against_clang.py RPC
"""

import json
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

Row = dict[str, Any]

HERE = Path(__file__).resolve().parent
KERNELS = HERE / "kernels.hip"
CLANG = ["clang-22", "-x", "hip", "-nogpulib", "-nogpuinc", "-O2", "-w"]
# LLVM 22 no longer knows the MI300's prototypes.
NOT_IN_CLANG = {"gfx940", "gfx941"}
REPORTED = {
    "VGPRs": "vgprs",
    "AGPRs": "agprs",
    "TotalSGPRs": "sgprs",
    "LDS Size [bytes/block]": "lds",
    "ScratchSize [bytes/lane]": "scratch",
    "VGPRs Spill": "vgpr_spills",
    "SGPRs Spill": "sgpr_spills",
    "Occupancy [waves/SIMD]": "occupancy",
}
# Clang has no slack in these: one is held to its limit, and the other to what is alive in its loop.
WITHOUT_SLACK = ["spilling", "planted"]
LEAST_SHARE_WITHOUT_SLACK = 0.9
APPROXIMATE = {"calling": "calls a function", "unknown": "v_screen_partition_4se_b32"}


def architectures() -> list[str]:
    packs = "".join(pack.read_text() for pack in (HERE.parents[1] / "arch-packs").glob("*/pack.yaml"))
    lists = re.findall(r"^architectures: \[(.*)\]", packs, re.MULTILINE)
    return sorted({name for names in lists for name in names.split(", ")} - NOT_IN_CLANG)


def line_of(mark: str) -> str:
    lines = KERNELS.read_text().splitlines()
    return f"kernels.hip:{next(at for at, line in enumerate(lines, 1) if line.endswith(f'// {mark}'))}"


def compile_kernels(output: Path, *flags: str) -> dict[str, dict[str, int]]:
    """What clang reports of each function."""
    only_code = ["--cuda-device-only", "--no-gpu-bundle-output", "-gline-tables-only"]
    command = [*CLANG, *only_code, "-Rpass-analysis=kernel-resource-usage", *flags, str(KERNELS), "-o", str(output)]
    remarks = subprocess.run(command, check=True, stderr=subprocess.PIPE, text=True).stderr
    pairs = {
        part.split()[0]: re.findall(r"remark: +(.+): (\d+) \[", part) for part in remarks.split("Function Name: ")[1:]
    }
    return {
        name: {REPORTED[key]: int(count) for key, count in found if key in REPORTED} for name, found in pairs.items()
    }


def analysis(rpc: str, *arguments: str | Path) -> dict[str, list[Row]]:
    command = [rpc, "analyze", *arguments, "--output-format", "json", "--output-name", "-"]
    report = json.loads(subprocess.run(command, check=True, capture_output=True).stdout)
    return {table["id"]: table["rows"] for table in report["workloads"][0]["tables"]}


def faults_of_registers(tables: dict[str, list[Row]], reported: dict[str, dict[str, int]]) -> Iterator[str]:
    resources = {row["name"]: row["values"] for row in tables["code.resources"]}
    if resources.keys() != {name for name in reported if "helper" not in name} or len(tables["code.peaks"]) < 8:
        yield f"the kernels are {list(resources)}"
    for row in tables["code.peaks"]:
        name, peak, flag = row["name"], row["values"]["peak"], row.get("flags", {}).get("peak", "")
        if len(reported[name]) < len(REPORTED) - 1 or any(
            resources[name][key] != n for key, n in reported[name].items()
        ):
            yield f"{name}: clang reports {reported[name]}, and rpc {resources[name]}"
        used = reported[name]["vgprs"] + reported[name].get("agprs", 0)
        if peak > used or name in WITHOUT_SLACK and peak < LEAST_SHARE_WITHOUT_SLACK * used:
            yield f"{name}: {peak} of {used} registers are alive at the peak"
        if bool(flag) != (name in APPROXIMATE) or APPROXIMATE.get(name, "") not in flag:
            yield f"{name}: the peak's flag is `{flag}`"


def faults_of_lines(tables: dict[str, list[Row]]) -> Iterator[str]:
    expectations: list[tuple[str, str, Row]] = [
        ("holders", "planted", {"line": line_of("PLANTED"), "next_read_at": line_of("NEEDED")}),
        ("holders", "tiled", {"line": line_of("SUMS")}),
        ("scratch", "spilling", {"line": line_of("SPILLS"), "loop_depth": 1}),
        ("scratch", "local_array", {"line": line_of("INDEXED"), "stores": 1, "loads": 1, "loop_depth": 1}),
        ("loops", "loads", {"global_loads": "1 × 16 B, 4 × 4 B", "depth": 1}),
        ("loops", "tiled", {"line": line_of("SUMS"), "depth": 2}),
    ]
    for table, kernel, expected in expectations:
        first: Row = next((row["values"] for row in tables[f"code.{table}"] if row["name"] == kernel), {})
        if {key: first.get(key) for key in expected} != expected:
            yield f"{kernel}: the first row of code.{table} is {first}, and not {expected}"
    # The line also computes an address, which takes up to two more.
    held = next(row["values"]["registers"] for row in tables["code.holders"] if row["name"] == "planted")
    if not 96 <= held <= 98:
        yield f"planted: its 96 values hold {held} registers"


def check_target(rpc: str, folder: Path, flags: list[str]) -> tuple[str, list[str]]:
    code = folder / ("".join(flags) + ".co")
    reported = compile_kernels(code, *flags)
    tables = analysis(rpc, code)
    peaks = {row["name"]: row["values"] for row in tables["code.peaks"]}
    shares = ", ".join(f"{name} {peaks[name]['peak']} of {peaks[name]['used']}" for name in WITHOUT_SLACK)
    return f"{' '.join(flags)}: {shares}", [*faults_of_registers(tables, reported), *faults_of_lines(tables)]


def library(folder: Path, name: str, registers: int, *flags: str) -> Path:
    """Of two source files, each for two architectures. The kernel `second` takes so many registers."""
    objects = [folder / f"{name}-{kernel}.o" for kernel in ("first", "second")]
    for path, kernel, count in zip(objects, ("first", "second"), (24, registers), strict=True):
        own = [f"-DNAME={kernel}", f'-DTAKES="v{count - 1}"', "--offload-arch=gfx942", "--offload-arch=gfx1100"]
        subprocess.run([*CLANG, *own, *flags, "-fPIC", "-c", str(HERE / "program.hip"), "-o", str(path)], check=True)
    subprocess.run(["ld.lld-22", "-shared", *objects, "-o", folder / name], check=True)
    return folder / name


def check_libraries(rpc: str, folder: Path) -> tuple[str, list[str]]:
    plain, packed = library(folder, "plain.so", 100), library(folder, "packed.so", 129, "--offload-compress")
    faults = []
    # 512 registers hold 104 four times and 136 three times. 1536 hold 120 twelve times and 144 ten times.
    for arch, steps in [("gfx942", (4, 3)), ("gfx1100", (12, 10))]:
        for path, registers, waves in zip((plain, packed), (100, 129), steps, strict=True):
            rows = analysis(rpc, path, "--offload-arch", arch)["code.resources"]
            found = [(row["name"], row["values"]["vgprs"]) for row in rows], rows[0]["values"]["occupancy"]
            if found != ([("second", registers), ("first", 24)], waves):
                faults.append(f"{path.name} has {found} for {arch}")
        for old, new, code in [(plain, packed, 1), (packed, plain, 0)]:
            command = [rpc, "check", "--baseline", str(old), "-p", str(new), "--offload-arch", arch]
            if subprocess.run(command, capture_output=True, check=False).returncode != code:
                faults.append(f"{' '.join(command)} does not exit with {code}")
    return "libraries, plain and compressed", faults


def main() -> int:
    targets = [[f"--offload-arch={arch}"] for arch in architectures()] + [
        ["--offload-arch=gfx1201", "-mwavefrontsize64"]
    ]
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(2) as pool:
        results = [check_libraries(sys.argv[1], Path(folder))]
        results += pool.map(partial(check_target, sys.argv[1], Path(folder)), targets)
    for title, faults in results:
        print(title, *faults, sep="\n  FAILED ")
    return int(any(faults for _, faults in results))


if __name__ == "__main__":
    sys.exit(main())
