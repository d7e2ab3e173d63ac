"""Times the analysis of an invented thread trace, and fails unless it takes under 10 s and 500 MB and adds up."""

import argparse
import json
import random
import sys
import tempfile
from pathlib import Path

from cost import JSON, measure

SIMDS, SLOTS = 4, 2
MOST_SECONDS, MOST_MEGABYTES = 10, 500
LOAD, READ = "buffer_load_dwordx4 v[0:3], v8, s[0:3], 0 offen", "ds_read_b128 v[4:7], v9"
MATRIX, ADD = "v_mfma_f32_16x16x16_f16 a[0:3], v[0:1], v[2:3], a[0:3]", "v_add_u32_e32 v8, s4, v8"
TILE = [READ, READ, "s_waitcnt lgkmcnt(0)", MATRIX, MATRIX, ADD]
BODY = [LOAD, ADD] * 8 + ["s_waitcnt vmcnt(0)", "s_barrier"] + TILE * 30
# The branch counts words from the next instruction, and each instruction here takes one.
CODE = [*BODY, f"s_cbranch_scc1 {65536 - len(BODY) - 1}", "s_endpgm"]
# All waves leave the barrier at the same time of each round.
BARRIER_ENDS, ROUND = 2000, 8000
STALLS = {"s_waitcnt vmcnt(0)": 200, "s_waitcnt lgkmcnt(0)": 20, LOAD: 20}


def write_wave(path: Path, begin: int, rounds: int, totals: list[list[int]]) -> int:
    """Adds to each instruction's hits, latency, stall and idle time, and gives the wave's end."""
    noise, end = random.Random(path.name), begin + rounds * ROUND + 4
    # One round is drawn for each wave, and repeated.
    executed, now = [], 0
    for index, text in enumerate(CODE[:-1]):
        stall = BARRIER_ENDS - now if text == "s_barrier" else 4 * noise.randrange(STALLS.get(text, 2))
        duration = stall if text.startswith(("s_waitcnt", "s_barrier")) else stall + 4
        if index == len(BODY):
            stall, duration = ROUND - now - 4, ROUND - now
        executed.append((now, f",6,{stall},{duration},{index + 1}],"))
        totals[index] = [old + rounds * new for old, new in zip(totals[index], (1, duration, stall, 0), strict=True)]
        now += duration
    totals[-1] = [old + new for old, new in zip(totals[-1], (1, 4, 0, 0), strict=True)]
    with path.open("w") as file:
        file.write(f'{{"name":"SE0","wave":{{"begin":{begin},"cu":1,"end":{end},"instructions":[')
        for start in range(begin, end - 4, ROUND):
            file.write("".join(f"[{start + offset}{rest}" for offset, rest in executed))
        file.write(f'[{end - 4},11,0,4,{len(CODE)}]],"timeline":[')
        # Real waves have about 0.6 states for each instruction.
        for _ in range(rounds):
            file.write(f"[4,{ROUND // 128}],[2,{ROUND // 128}]," * 64)
        file.write('[2,4]],"waitcnt":null}}')
    return end


def write_trace(folder: Path, instructions: int, waves: int) -> int:
    """Gives how many instructions were executed."""
    folder.mkdir()
    rounds, totals = -(-instructions // (waves * (len(CODE) - 1))), [[0] * 4 for _ in CODE]
    free = [1000] * (SIMDS * SLOTS)
    for number in range(waves):
        turn, place = divmod(number, len(free))
        name = f"se0_sm{place % SIMDS}_sl{place // SIMDS}_wv{turn}.json"
        free[place] = write_wave(folder / name, free[place], rounds, totals) + 100
    rows = [
        [text, 0, at + 1, f"/src/gemm.hip:{10 + at // 6}", 1, 256 + 4 * at, *totals[at]] for at, text in enumerate(CODE)
    ]
    (folder / "code.json").write_text(json.dumps({"code": [["; gemm", 0, 0, "", 1, 256, 0, 0, 0, 0], *rows]}))
    return sum(total[0] for total in totals)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rpc")
    parser.add_argument("--instructions", type=int, default=10_000_000)
    parser.add_argument("--waves", type=int, nargs="+", default=[1024, 8, 1])
    arguments, failed = parser.parse_args(), False
    print("| Waves | MB of files | Seconds | Peak MB |\n|--:|--:|--:|--:|")
    for waves in arguments.waves:
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch, "ui_output_agent_1_dispatch_1")
            executed = write_trace(folder, arguments.instructions, waves)
            cost = min(measure([arguments.rpc, "analyze", "-p", str(folder), *JSON]) for _ in range(3))
            workload = json.loads(cost.output)["workloads"][0]
            (trace,) = next(table["rows"] for table in workload["tables"] if table["id"] == "thread-trace.traces")
            # The plugin warns unless what it read from the waves adds up to the totals.
            warnings = [finding["title"] for finding in workload["findings"] if finding["kind"] == "data-warning"]
            if trace["values"]["hits"] != executed or trace["values"]["simd_idle"] is None or warnings:
                sys.exit(f"not every instruction was read: {trace} {warnings}")
            size = sum(file.stat().st_size for file in folder.iterdir())
            print(f"| {waves:,} | {size / 1e6:.0f} | {cost.seconds:.2f} | {cost.megabytes:.0f} |", flush=True)
            failed |= cost.seconds >= MOST_SECONDS or cost.megabytes >= MOST_MEGABYTES
    sys.exit(failed)


if __name__ == "__main__":
    main()
