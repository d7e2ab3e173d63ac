"""Times the analysis of synthetic rocprofv3 folders of growing size, with a trace and the agents of each process."""

import argparse
import json
import tempfile
from pathlib import Path

from cost import JSON, measure

FILE_COUNTS = (2_000, 8_000, 40_000)
DISPATCHES = 5
AGENTS = "Node_Id,Logical_Node_Id,Agent_Type,Cu_Count,Name\n0,0,CPU,64,EPYC\n2,2,GPU,304,gfx942\n"
TRACE = "Kind,Agent_Id,Queue_Id,Dispatch_Id,Kernel_Name,Start_Timestamp,End_Timestamp\n"


def add_process(folder: Path, pid: int) -> None:
    starts = {number: 10**15 + pid * 100_003 + number * 10_007 for number in range(1, DISPATCHES + 1)}
    rows = (f"KERNEL_DISPATCH,Agent 2,1,{number},k{number},{start},{start + 900}\n" for number, start in starts.items())
    (folder / f"{pid}_kernel_trace.csv").write_text(TRACE + "".join(rows))
    (folder / f"{pid}_agent_info.csv").write_text(AGENTS)


def cost(rpc: str, folder: Path, dispatches: int) -> tuple[float, float]:
    """The CPU seconds and the peak megabytes of one analysis, which must count every dispatch."""
    run = measure([rpc, "analyze", "-q", "-p", str(folder), *JSON])
    if json.loads(run.output)["workloads"][0]["dispatch_count"] != dispatches:
        raise SystemExit(f"rpc did not count the {dispatches} dispatches")
    return run.cpu_seconds, run.megabytes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rpc", help="the release binary")
    rpc = parser.parse_args().rpc
    print("| Files | CPU seconds | Peak MB | Time for each file, of that in the first row |\n|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as scratch:
        processes, for_each_file = 0, []
        for files in FILE_COUNTS:
            for process in range(processes, files // 2):
                add_process(Path(scratch), 1000 + process)
            processes = files // 2
            seconds, megabytes = min(cost(rpc, Path(scratch), processes * DISPATCHES) for _ in range(3))
            for_each_file.append(seconds / files)
            print(f"| {files:,} | {seconds:.2f} | {megabytes:.0f} | {for_each_file[-1] / for_each_file[0]:.2f} |")


if __name__ == "__main__":
    main()
