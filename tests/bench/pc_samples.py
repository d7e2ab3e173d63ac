"""Times the analysis of invented PC samples in rocprofv3's formats, beside a plain read of the same file."""

import argparse
import json
import multiprocessing
import random
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from cost import JSON, measure

KERNELS, INSTRUCTIONS, DISPATCHES = 20, 2000, 2000
# So many different samples are written over and over.
BLOCK = 50_000
SDK = "ROCPROFILER_PC_SAMPLING_INSTRUCTION_"
REASONS = ["WAITCNT", "ALU_DEPENDENCY", "BARRIER_WAIT", "ARBITER_NOT_WIN", "NO_INSTRUCTION_AVAILABLE"]
PIPES = ["valu", "matrix", "lds", "lds_direct", "scalar", "vmem_tex", "flat", "exp", "misc", "brmsg"]
HW_ID = {"chiplet": 8, "wave_id": 8, "simd_id": 4, "pipe_id": 4, "cu_or_wgp_id": 12, "shader_array_id": 1}
HW_ID |= {"shader_engine_id": 4, "workgroup_id ": 16, "vm_id": 16, "queue_id": 8, "microengine_id": 2}
TEXTS = [f"v_fma_f32 v{it % 97}, v{it % 89}, v2, v3" for it in range(KERNELS * INSTRUCTIONS)]
COMMENTS = [f"/home/user/app/src/kernels.hip:{it // 8 + 1}" for it in range(KERNELS * INSTRUCTIONS)]
READ = """import sys
buffer = bytearray(1 << 18)
for file in (open(name, "rb", 0) for name in sys.argv[1:]):
    while file.readinto(buffer): pass"""


def block(stochastic: bool) -> Iterator[dict[str, Any]]:
    """Samples with every field that rocprofv3 writes."""
    rng = random.Random(1)
    for number in range(BLOCK):
        dispatch, issued = number * DISPATCHES // BLOCK + 1, int(rng.random() < 0.3)
        instruction = dispatch % KERNELS * INSTRUCTIONS + int(INSTRUCTIONS * rng.random() ** 3)
        record: dict[str, Any] = {"flags": {"has_mem_cnt": 0}} if stochastic else {}
        record |= {
            "hw_id": {name: rng.randrange(count) for name, count in HW_ID.items()},
            "pc": {"code_object_id": 2, "code_object_offset": 4096 + 8 * instruction},
            "exec_mask": rng.choice([2**64 - 1, 2**64 - 1, rng.getrandbits(64)]),
            "timestamp": 4_063_502_167_503_554 + 40 * number,
            "dispatch_id": dispatch,
            "corr_id": {"internal": dispatch, "external": 0},
            "wrkgrp_id": {"x": rng.randrange(65536), "y": 0, "z": 0},
            "wave_in_grp": rng.randrange(4),
        }
        if stochastic:
            reason = {"stall_reason": f"{SDK}NOT_ISSUED_REASON_{'OTHER_WAIT' if issued else rng.choice(REASONS)}"}
            arbiter = {f"arb_state_{state}_{pipe}": rng.randrange(2) for state in ("issue", "stall") for pipe in PIPES}
            record |= {"wave_issued": issued, "inst_type": f"{SDK}TYPE_{'VALU' if issued else 'NO_INST'}"}
            record |= {"wave_cnt": rng.randrange(1, 33), "snapshot": reason | {"dual_issue_valu": 0} | arbiter}
        yield {"record": record, "inst_index": instruction}


def as_json(method: str, blocks: int) -> Iterator[bytes]:
    def dispatch(number: int) -> dict[str, Any]:
        info = {"agent_id": {"handle": 1}, "kernel_id": number % KERNELS, "dispatch_id": number}
        return {"start_timestamp": 1000 * number, "end_timestamp": 1000 * number + 900, "dispatch_info": info}

    process = {
        "agents": [{"id": {"handle": 1}, "node_id": 1, "name": "gfx942", "wave_front_size": 64}],
        "strings": {"pc_sample_instructions": TEXTS, "pc_sample_comments": COMMENTS},
        "kernel_symbols": [{"kernel_id": it, "kernel_name": f"kernel_{it}"} for it in range(KERNELS)],
        "buffer_records": {
            "kernel_dispatch": list(map(dispatch, range(1, DISPATCHES + 1))),
            f"pc_sample_{method}": "@",
        },
    }
    start, end = json.dumps({"rocprofiler-sdk-tool": [process]}, separators=(",", ":")).encode().split(b'"@"')
    samples = json.dumps(list(block(method == "stochastic")), separators=(",", ":")).encode()[1:-1]
    yield start
    for number in range(blocks):
        yield from (b"," if number else b"[", samples)
    yield b"]" + end


def as_csv(blocks: int) -> Iterator[bytes]:
    def line(record: dict[str, Any], inst_index: int) -> str:
        where = f'{record["dispatch_id"]},"{TEXTS[inst_index]}","{COMMENTS[inst_index]}",{record["dispatch_id"]}'
        state = f'{record["wave_issued"]},"{record["inst_type"]}","{record["snapshot"]["stall_reason"]}"'
        return f"{record['timestamp']},{record['exec_mask']},{where},{state},{record['wave_cnt']}\n"

    yield b"Sample_Timestamp,Exec_Mask,Dispatch_Id,Instruction,Instruction_Comment,Correlation_Id,"
    yield b"Wave_Issued_Instruction,Instruction_Type,Stall_Reason,Wave_Count\n"
    yield from ["".join(line(**sample) for sample in block(True)).encode()] * blocks


def write(path: Path, pieces: Iterator[bytes]) -> None:
    with path.open("wb") as file:
        file.writelines(pieces)


def report(rpc: str, path: Path, samples: int, repeats: int) -> None:
    files = [file for file in [path, *path.rglob("*")] if file.is_file()]
    cost, read = (
        min(measure(command) for _ in range(repeats))
        for command in ([rpc, "analyze", "-q", "-p", str(path), *JSON], [sys.executable, "-c", READ, *map(str, files)])
    )
    if f"Samples: {samples}," not in cost.output:
        sys.exit(f"{path.name}: not every sample was counted")
    figures = f"{sum(file.stat().st_size for file in files) / 1e9:.2f} | {cost.seconds:.2f} | {cost.megabytes:.0f}"
    print(f"| {path.name} | {figures} | {cost.seconds / read.seconds:.1f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rpc", help="a release build")
    parser.add_argument("--samples", type=int, default=10_000_000, help="each million takes 1.2 GB in TMPDIR")
    parser.add_argument("--repeats", type=int, default=3, help="the fastest counts")
    parser.add_argument("--workload", type=Path, help="one more input, with as many samples")
    arguments = parser.parse_args()
    blocks = max(1, arguments.samples // BLOCK)
    inputs = {
        "stochastic_results.json": as_json("stochastic", blocks),
        "host_trap_results.json": as_json("host_trap", blocks),
        "pc_sampling_stochastic.csv": as_csv(blocks),
    }
    print(f"| {blocks * BLOCK} samples in | GB | Seconds | Peak MB | Times a plain read |\n|---|--:|--:|--:|--:|")
    if arguments.workload:
        report(arguments.rpc, arguments.workload, blocks * BLOCK, arguments.repeats)
    for name, pieces in inputs.items():
        with tempfile.TemporaryDirectory() as scratch:
            # A child's peak memory starts at its parent's, so this process must stay small.
            writer = multiprocessing.get_context("fork").Process(target=write, args=(Path(scratch, name), pieces))
            writer.start()
            writer.join()
            report(arguments.rpc, Path(scratch, name), blocks * BLOCK, arguments.repeats)


if __name__ == "__main__":
    main()
