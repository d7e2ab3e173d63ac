"""Checks the occupancy limits against what clang reports for kernels compiled for each architecture.

Usage: against_clang.py RPC
"""

import json
import math
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

# LLVM 22 no longer knows the MI300's prototypes, whose limits are those of gfx942.
COMPILED_AS = {"gfx940": "gfx942", "gfx941": "gfx942"}
CDNA = ["gfx908", "gfx90a", "gfx940", "gfx941", "gfx942", "gfx950"]
RADEON = ["gfx1030", "gfx1100", "gfx1101", "gfx1102", "gfx1103", "gfx1200", "gfx1201"]
WAVE32 = [*RADEON, "gfx1150", "gfx1151", "gfx1152", "gfx1153", "gfx1250"]
HEADER = (
    "Dispatch_ID,Kernel_Name,Grid_Size,Workgroup_Size,LDS_Per_Workgroup,Arch_VGPR,Accum_VGPR,SGPR,"
    "Start_Timestamp,End_Timestamp,SQ_WAVES"
)


@dataclass(frozen=True)
class Kernel:
    name: str
    workgroup_size: int
    lds_bytes: int
    vgprs: int
    agprs: int
    sgprs: int
    occupancy: int


def output(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def sweep(target: str) -> list[str]:
    """Kernels that take every count of each kind of register."""
    kernels = [f'TAKING(v{count}, "v{count - 1}")' for count in range(1, 257)]
    if target in CDNA:
        kernels += [f'TAKING(a{count}, "v39", "a{count - 1}")' for count in range(1, 257, 3)]
    return kernels + [f'TAKING(s{count}, "s{count - 1}")' for count in range(60, 103)]


def compiled(target: str) -> Iterator[Kernel]:
    flags = ["-x", "hip", "--cuda-device-only", "-nogpulib", "-nogpuinc", "-O2", "-S", "-w", "-o", "-"]
    source = Path(__file__).with_name("kernels.hip")
    assembly = output("clang-22", *flags, f"--offload-arch={target}", "-DSWEEP=" + " ".join(sweep(target)), source)
    for text in assembly.split(".amdhsa_kernel ")[1:]:
        name = text.split()[0]
        info = {key: int(value) for key, value in re.findall(r"^; (\w+): (\d+)", text, re.MULTILINE)}
        size = re.match(r"_Z8multiplyILi(\d+)", name)
        # Where the two kinds share a file, a profile gives the offset of the AGPRs as the number of VGPRs.
        vgprs = info.get("AccumOffset", info["NumVgprs"])
        if target in WAVE32:
            # What rocprofiler-sdk makes of the kernel's descriptor.
            vgprs = 8 * (info["VGPRBlocks"] + 1)
        resources = (info["LDSByteSize"], vgprs, info.get("NumAgprs", 0), info["TotalNumSgprs"])
        yield Kernel(name, int(size[1]) if size else 256, *resources, info["Occupancy"])


def modelled(rpc: str, arch: str, kernels: list[Kernel]) -> dict[str, dict[str, float]]:
    """The occupancy limits of each kernel, from a recording that holds only what the compiler said of it."""
    rows = [
        f"{at},k{at},{k.workgroup_size},{k.workgroup_size},{k.lds_bytes},{k.vgprs},{k.agprs},{k.sgprs},"
        f"{1000 * at + 1},{1000 * at + 502},1"
        for at, k in enumerate(kernels)
    ]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "sysinfo.csv").write_text(f"gpu_arch,cu_per_gpu,se_per_gpu\n{arch},64,8\n")
        Path(folder, "pmc_perf.csv").write_text("\n".join([HEADER, *rows, ""]))
        table = "7.20" if arch in WAVE32 else "7.3"
        flags = ["-b", table, "--per-kernel", "--output-format", "json", "--output-name", "-"]
        workload = json.loads(output(rpc, "analyze", "-p", folder, *flags))["workloads"][0]
    return {
        kernels[int(kernel["name"][1:])].name: {
            row["metric"].removeprefix("occupancy."): row["values"]["avg"] for row in kernel["tables"][0]["rows"]
        }
        for kernel in workload["kernels"]
    }


def faults(wave_size: int, kernels: list[Kernel], tables: dict[str, dict[str, float]]) -> Iterator[str]:
    occupancy = {kernel.name: kernel.occupancy for kernel in kernels}
    for kernel in kernels:
        table = tables[kernel.name]
        # clang gives the fullest SIMD, and does not round the registers' limits down to whole workgroups.
        waves = min(table["lds_limit"], table["slot_limit"]) * math.ceil(kernel.workgroup_size / wave_size)
        ours = min(table["vgpr_limit"], table.get("sgpr_limit", math.inf), math.ceil(waves / 4))
        if ours != kernel.occupancy:
            yield f"{kernel}: the model gives {ours}"
        group_share = 256 // wave_size // 4
        whole_groups = max(1, kernel.occupancy // group_share)
        if kernel.workgroup_size == 256 and table["waves_per_simd"] != whole_groups * group_share:
            yield f"{kernel}: the table shows {table['waves_per_simd']}"
        step = int(table["next_vgprs"])
        is_limited = kernel.name.startswith("v") and kernel.occupancy < occupancy["v1"]
        groups = [occupancy.get(name, 0) // group_share for name in (f"v{step}", kernel.name, f"v{step + 1}")]
        if is_limited and groups[1] > 0 and not groups[0] > groups[1] == groups[2]:
            yield f"{kernel}: {step} VGPRs are not the next step"


def main() -> int:
    by_target = {target: list(compiled(target)) for target in CDNA + WAVE32 if target not in COMPILED_AS}
    failed = False
    for arch in CDNA + WAVE32:
        kernels = by_target[COMPILED_AS.get(arch, arch)]
        found = list(faults(32 if arch in WAVE32 else 64, kernels, modelled(sys.argv[1], arch, kernels)))
        print(f"{arch}: {len(kernels)} kernels, {len(found)} differences", *found, sep="\n  ")
        failed |= bool(found) or len(kernels) <= len(sweep(arch))
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
