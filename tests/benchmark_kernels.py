"""Checks in the disassembly that each benchmark's timed loop does the work that its rate assumes, and nothing spills.

Usage: benchmark_kernels.py PACKS_FOLDER [LIBHIPRTC]

With ROCm 6.3's hipRTC it compiles as `rpc profile` does, for the architectures which that release knows.
"""

import ctypes
import importlib
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

yaml = importlib.import_module("yaml")

# LLVM 22 no longer knows the MI300's prototypes. Their instructions are those of gfx942.
COMPILED_AS = {"gfx940": "gfx942", "gfx941": "gfx942"}
# These have the instructions of gfx1150, and the same pack.
COMPILED_AS |= {"gfx1152": "gfx1150", "gfx1153": "gfx1150"}
# As HIP names them.
HIPRTC_TARGETS = {it: f"{it}:sramecc+:xnack-" for it in ["gfx908", "gfx90a", "gfx942"]}
HIPRTC_TARGETS |= {it: it for it in ["gfx1030", "gfx1100", "gfx1151", "gfx1201"]}
# Bytes or operations of one lane, from the instruction set references.
WORK = {
    "global_load_(dwordx4|b128)": 16,
    "ds_(read|load)_b128": 16,
    "v_dual_fmac_f32 .* :: v_dual_fmac_f32": 4,
    "v_pk_fma_f(16|32)": 4,
    "v_fmac?_f(32|64)": 2,
    "v_dot4c?_i32_iu?8": 8,
    "v_mad_(nc_|co_)?(u64_)?u32": 2,
    "v_add_(nc_)?u32": 1,
}
LANES = {"mfma": 64, "wmma": 32}
# Vector instructions that may stand in the loop for each timed one. A load needs its address and its sum; a 64-bit
# multiply-add takes four instructions.
COMPANIONS = {"read_memory": 5, "read_cache": 5, "read_lds": 3, "mad_i64": 3}


@dataclass(frozen=True)
class Benchmark:
    ceiling: str
    # The source, then the headers of its pack and of the parents.
    files: tuple[Path, ...]
    kernel: str
    instruction: str
    steps: int
    work: float


@dataclass(frozen=True)
class CodeObject:
    disassembly: str
    metadata: dict[str, dict[str, Any]]


def output(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def read_pack(folder: Path) -> dict[str, Any]:
    pack: dict[str, Any] = {"benchmarks": {}}
    for file in sorted(folder.glob("*.yaml")):
        part = yaml.safe_load(file.read_text())
        pack |= part | {"benchmarks": pack["benchmarks"] | part.get("benchmarks", {})}
    return pack


def benchmarks_of(name: str, packs: dict[str, dict[str, Any]], root: Path) -> list[Benchmark]:
    line = [name]
    while "extends" in packs[line[0]]:
        line.insert(0, packs[line[0]]["extends"])
    sources = {file.name: file for pack in line for file in (root / pack).glob("kernels/*")}
    headers = [file for file in sources.values() if file.suffix == ".h"]
    entries = {ceiling: entry for pack in line for ceiling, entry in packs[pack]["benchmarks"].items()}
    return [
        Benchmark(ceiling, (sources[it["source"]], *headers), it["kernel"], it["instruction"], it["steps"], it["work"])
        for ceiling, it in entries.items()
    ]


def with_clang(files: tuple[Path, ...], architecture: str, result: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        source, *_ = [shutil.copy(it, folder) for it in files]
        device_only = ["-x", "hip", "--cuda-device-only", "--no-gpu-bundle-output", "-nogpulib", "-nogpuinc"]
        options = [f"--offload-arch={architecture}", "-O3", "-std=c++17", "-Wall", "-Werror"]
        output("clang-22", *device_only, *options, source, "-o", result)


def with_hiprtc(hiprtc: ctypes.CDLL, files: tuple[Path, ...], architecture: str, result: Path) -> None:
    def array(texts: list[bytes]) -> Any:
        return (ctypes.c_char_p * len(texts))(*texts)

    def fetch(what: str) -> bytes:
        size = ctypes.c_size_t()
        hiprtc[f"hiprtcGet{what}Size"](program, ctypes.byref(size))
        buffer = ctypes.create_string_buffer(size.value + 1)
        hiprtc[f"hiprtcGet{what}"](program, buffer)
        return buffer.raw[: size.value]

    program = ctypes.c_void_p()
    (text, *texts), (name, *names) = [it.read_bytes() for it in files], [it.name.encode() for it in files]
    options = [f"--offload-arch={HIPRTC_TARGETS[architecture]}".encode(), b"-O3", b"-std=c++17"]
    hiprtc.hiprtcCreateProgram(ctypes.byref(program), text, name, len(texts), array(texts), array(names))
    if hiprtc.hiprtcCompileProgram(program, len(options), array(options)) != 0:
        sys.exit(f"{files[0]} does not compile for {architecture}:\n{fetch('ProgramLog').decode()}")
    result.write_bytes(fetch("Code"))


def compile_source(files: tuple[Path, ...], architecture: str, hiprtc: ctypes.CDLL | None) -> CodeObject:
    with tempfile.NamedTemporaryFile() as file:
        if hiprtc:
            with_hiprtc(hiprtc, files, architecture, Path(file.name))
        else:
            with_clang(files, architecture, Path(file.name))
        notes = output("llvm-readelf-22", "--notes", file.name)
        kernels = next(yaml.safe_load_all(notes[notes.index("amdhsa.kernels:") :]))["amdhsa.kernels"]
        disassembly = output("llvm-objdump-22", "-d", "--symbolize-operands", file.name)
    return CodeObject(disassembly, {kernel[".name"]: kernel for kernel in kernels})


def loops(code: CodeObject, kernel: str) -> Iterator[list[str]]:
    """The instructions between each label and a later branch to it."""
    body = re.split(r"^\w+ <(?!L\d+>)", code.disassembly.split(f" <{kernel}>:\n")[1], flags=re.MULTILINE)[0]
    instructions: list[str] = []
    labels: dict[str, int] = {}
    for line in body.splitlines():
        if label := re.fullmatch(r"\w* ?<(L\d+)>:", line):
            labels[label[1]] = len(instructions)
        elif line.startswith("\t"):
            instructions.append(line.split("//")[0].strip())
            branch = re.fullmatch(r"s_c?branch\w* (L\d+)", instructions[-1])
            if branch and branch[1] in labels:
                yield instructions[labels[branch[1]] :]


def work_of(instruction: str, ceiling: str) -> float:
    if shape := re.match(r"v_(mfma|wmma)_\w+?_(\d+)x(\d+)x(\d+)", instruction):
        return 2 * int(shape[2]) * int(shape[3]) * int(shape[4]) / LANES[shape[1]]
    work = next(work for pattern, work in WORK.items() if re.match(pattern, instruction))
    counted_as_plain = "Counted" in ceiling and instruction.startswith("v_pk_")
    return work / 2 if counted_as_plain else work


def faults(benchmark: Benchmark, code: CodeObject) -> Iterator[str]:
    if benchmark.kernel not in code.metadata:
        yield f"{benchmark.files[0]} has no kernel {benchmark.kernel}"
        return
    for key in [".vgpr_spill_count", ".sgpr_spill_count", ".private_segment_fixed_size"]:
        if code.metadata[benchmark.kernel][key] != 0:
            yield f"{key} is {code.metadata[benchmark.kernel][key]}"
    is_timed = re.compile(benchmark.instruction).match
    timed_loops = [loop for loop in loops(code, benchmark.kernel) if any(map(is_timed, loop))]
    if len(timed_loops) != 1:
        yield f"{len(timed_loops)} loops hold {benchmark.instruction}"
        return
    timed = [line for line in timed_loops[0] if is_timed(line)]
    others = [line for line in timed_loops[0] if not is_timed(line) and not line.startswith("s_")]
    if len(timed) != benchmark.steps:
        yield f"the loop has {len(timed)} of {benchmark.instruction}, not {benchmark.steps}"
    if (work := work_of(timed[0], benchmark.ceiling)) != benchmark.work:
        yield f"{timed[0]} does {work} for each work-item, not {benchmark.work}"
    if len(others) > COMPANIONS.get(benchmark.kernel, 0) * benchmark.steps or any(it[:2] != "v_" for it in others):
        yield f"the loop also has {len(others)} of {sorted({line.split()[0] for line in others})}"


def main(root: Path, hiprtc: ctypes.CDLL | None) -> int:
    packs = {folder.name: read_pack(folder) for folder in sorted(root.iterdir()) if any(folder.glob("*.yaml"))}
    compiled: dict[tuple[tuple[Path, ...], str], CodeObject] = {}
    found: list[str] = []
    for name, pack in packs.items():
        for architecture in pack.get("architectures", []):
            target, benchmarks = COMPILED_AS.get(architecture, architecture), benchmarks_of(name, packs, root)
            if hiprtc and target not in HIPRTC_TARGETS:
                continue
            if not benchmarks:
                found.append(f"{architecture} has no benchmarks")
            for benchmark in benchmarks:
                if (benchmark.files, target) not in compiled:
                    compiled[benchmark.files, target] = compile_source(benchmark.files, target, hiprtc)
                code = compiled[benchmark.files, target]
                found += [f"{architecture} {benchmark.ceiling}: {fault}" for fault in faults(benchmark, code)]
            print(f"{architecture}: {len(benchmarks)} benchmarks, compiled for {target}")
    print("\n".join(found) or "Every timed loop is as its pack says.")
    return int(bool(found) or not compiled)


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]), ctypes.CDLL(sys.argv[2]) if sys.argv[2:] else None))
