"""Times a full analysis of small workloads, with an empty cache and a warm one, beside rocprof-compute if given."""

import argparse
import shlex
import shutil
import tempfile
from pathlib import Path

from cost import measure, typical


def row(rpc: str, workload: Path, upstream: str | None, scratch: Path) -> str:
    analyze = [rpc, "analyze", "-p", str(workload)]
    cold = typical([measure(analyze, quiet=True, cache=scratch / f"cache-{number}") for number in range(5)])
    warm = typical([measure(analyze, quiet=True, cache=scratch / "cache-0") for _ in range(21)])
    if upstream is None:
        return f"| {workload.name} | {warm} | {cold} | not run |"
    # It writes into the workload.
    copy = shutil.copytree(workload, scratch / "copy", copy_function=shutil.copyfile)
    copy.chmod(0o755)
    theirs = min(measure([*shlex.split(upstream), "analyze", "-p", str(copy)], quiet=True) for _ in range(2))
    ratios = [f"{cost} ({theirs.seconds / cost.seconds:.0f}×)" for cost in (warm, cold)]
    return f"| {workload.name} | {ratios[0]} | {ratios[1]} | {theirs} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rpc", help="the release binary")
    parser.add_argument("workloads", type=Path, nargs="+")
    parser.add_argument("--upstream", metavar="COMMAND", help="how to run rocprof-compute")
    args = parser.parse_args()
    print("| Workload | Warm | Empty cache | rocprof-compute |\n|---|---|---|---|")
    for workload in args.workloads:
        with tempfile.TemporaryDirectory() as scratch:
            print(row(args.rpc, workload, args.upstream, Path(scratch)), flush=True)


if __name__ == "__main__":
    main()
