"""Checks the analysis of real thread traces against sums that are worked out here, cycle by cycle, from their waves.

Usage: real_traces.py RPC FIELD_FOLDER
"""

import json
import math
import subprocess
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

Json = dict[str, Any]
Code = dict[int, list[Any]]

# The decoder's categories of what gives no unit work: waits and no-ops, and messages such as the end of a wave.
NO_WORK = (9, 11)
# The only matrix instruction of the traces whose waves are all there. A streamed counter confirms its length below.
MATRIX, MATRIX_CYCLES = "v_mfma_f32_16x16x32_bf16", 16


def load(path: Path) -> Json:
    document: Json = json.loads(path.read_text())
    return document


def analyze(rpc: str, *paths: Path) -> Json:
    command = [rpc, "analyze", *map(str, paths), "--max-stat-num", "100000", "--output-format", "json"]
    document: Json = json.loads(
        subprocess.run([*command, "--output-name", "-"], capture_output=True, check=True).stdout
    )
    return document


def rows(results: Json, table: str) -> list[Json]:
    return [row for each in results["tables"] if each["id"] == f"thread-trace.{table}" for row in each["rows"]]


def differs(name: str, got: float | None, want: float) -> Iterator[str]:
    if got is None or not math.isclose(got, want, rel_tol=1e-6, abs_tol=1e-9):
        yield f"{name} is {got}, not {want}"


def check_totals(results: Json, code: Code, waves: list[Json]) -> Iterator[str]:
    """Hits, latency and stall are sums over the waves. Idle is the time since the latest end."""
    sums: dict[int, Counter[str]] = defaultdict(Counter)
    for wave in waves:
        latest = wave["begin"]
        for time, _, stall, duration, index in wave["instructions"]:
            sums[code[index][5]].update(hits=1, latency=duration, stall=stall, idle=max(0, time - latest))
            latest = max(latest, time + duration)
    got = {row["values"]["address"]: row["values"] for row in rows(results, "instructions")}
    if got.keys() != sums.keys():
        yield "other instructions ran than those of the waves"
    for address in got.keys() & sums.keys():
        for key, want in sums[address].items():
            yield from differs(f"{key} at {address}", got[address][key], want)


def check_exposure(results: Json, code: Code, waves: list[Json]) -> Iterator[str]:
    """Each cycle in which a SIMD does no work is shared among the instructions that its waves are held up at."""
    simds, exposed, cycles = defaultdict(list), defaultdict[int, float](float), 0
    for wave in waves:
        simds[wave["engine"], wave["simd"]].append(wave)
    for on_simd in simds.values():
        busy: set[int] = set()
        held: dict[int, list[int]] = defaultdict(list)
        for wave in on_simd:
            since = wave["begin"]
            for time, category, stall, duration, index in wave["instructions"]:
                if category not in NO_WORK:
                    length = MATRIX_CYCLES if code[index][0].startswith(MATRIX) else duration - stall
                    busy.update(range(time + stall, time + stall + length))
                until = wave["end"] if code[index][0] == "s_endpgm" else time + duration
                for cycle in range(since, until):
                    held[cycle].append(code[index][5])
                since = until
        cycles += len(held)
        for cycle in held.keys() - busy:
            for address in held[cycle]:
                exposed[address] += 1 / len(held[cycle])
    (trace,) = rows(results, "traces")
    yield from differs("the SIMDs' time", trace["values"]["simd_cycles"], cycles)
    yield from differs("their idle time", trace["values"]["simd_idle"], 100 * sum(exposed.values()) / cycles)
    for values in (row["values"] for row in rows(results, "instructions")):
        yield from differs(
            f"exposed at {values['address']}", values["exposed"], 100 * exposed[values["address"]] / cycles
        )


def check_groups(results: Json) -> Iterator[str]:
    """Lines and kinds add up to the whole, and blame only moves cycles."""
    (trace,) = rows(results, "traces")
    whole = trace["values"] | {"blame": trace["values"]["simd_idle"] or 100}
    for table in filter(lambda table: rows(results, table), ["instructions", "lines", "kinds"]):
        for key in ["hits", "latency", "blame"]:
            yield from differs(
                f"{key} of all {table}", sum(row["values"][key] for row in rows(results, table)), whole[key]
            )


def check_waits(results: Json, code: Code, waves: list[Json]) -> Iterator[str]:
    """A wait waits for the operations that rocprofv3 itself lists, in the waves that are there."""
    want: dict[int, set[int]] = defaultdict(set)
    for wait, operations in (entry for wave in waves for entry in wave["waitcnt"]):
        want[code[wait][5]].update(code[index][5] for index, _ in operations)
    (listing,) = results["listings"]
    pane, lines = len(listing["panes"]) - 1, listing["panes"][-1]["lines"]
    got = {
        int(line["location"], 16): {
            int(lines[it["line"]]["location"], 16) for it in line["links"] if it["pane"] == pane
        }
        for line in lines
    }
    yield from (f"the wait at {at} waits for {got[at]}, not {want[at]}" for at in want if got[at] != want[at])


def check_matrix_use(results: Json, folder: Path, waves: list[Json]) -> Iterator[str]:
    """The hardware's own count of the matrix cores' busy cycles was streamed into one trace."""
    names = load(folder / "filenames.json")["counter_names"]
    if "SQ_VALU_MFMA_BUSY_CYCLES" in names:
        bank, column = divmod(names.index("SQ_VALU_MFMA_BUSY_CYCLES"), 4)
        busy = sum(
            sample[1 + column]
            for engine, unit in {(wave["engine"], wave["cu"]) for wave in waves}
            for sample in load(folder / f"se{engine}_perfcounter.json")["data"]
            if sample[5:] == [unit, bank]
        )
        values = rows(results, "traces")[0]["values"]
        yield from differs("the matrix cores' busy cycles", values["matrix_use"] / 100 * values["simd_cycles"], busy)


def check_trace(rpc: str, output: Path) -> Iterator[str]:
    (folder,) = output.glob("ui_output_*")
    code = {row[2]: row for row in load(folder / "code.json")["code"]}
    files = folder.glob("se*_wv*.json")
    waves = [load(file)["wave"] | {"engine": file.name.split("_")[0].removeprefix("se")} for file in files]
    results = analyze(rpc, output)["workloads"][0]
    yield from check_groups(results)
    yield from check_waits(results, code, waves)
    if sum(len(wave["instructions"]) for wave in waves) == sum(row[6] for row in code.values()):
        yield from check_totals(results, code, waves)
        yield from check_exposure(results, code, waves)
        yield from check_matrix_use(results, folder, waves)
    elif any(row["values"]["exposed"] is not None for row in rows(results, "instructions")):
        yield "cycles are called exposed, though waves are missing"


def check_comparison(rpc: str, before: Path, after: Path) -> Iterator[str]:
    """The two traces have 48 and 56 waves, and each wave ends once."""
    tables = analyze(rpc, before, after)["tables"]
    for key, output in [("latency_before", before), ("latency_after", after)]:
        code = load(next(output.glob("ui_output_*/code.json")))["code"]
        want = sum(row[7] for row in code) / sum(row[6] for row in code if row[0] == "s_endpgm")
        for name in ["thread-trace-1.lines", "thread-trace-1.kinds"]:
            got = sum(row["values"][key] for table in tables if table["id"] == name for row in table["rows"])
            yield from differs(f"{key} of {name}", got, want)


if __name__ == "__main__":
    program, field = sys.argv[1], Path(sys.argv[2])
    outputs = sorted(field.glob("att-*"))
    found = [f"{output.name}: {fault}" for output in outputs for fault in check_trace(program, output)]
    found += check_comparison(program, field / "att-fp4-before", field / "att-fp4-after")
    print(*found, f"{len(found)} contradictions in {len(outputs)} thread traces", sep="\n")
    sys.exit(bool(found))
