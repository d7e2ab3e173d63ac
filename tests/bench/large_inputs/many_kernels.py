"""Times each export of a workload with many kernels, in both forms, beside the text report. It prints a table."""

import argparse
import os
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

import generate

FORMATS = {"json": ["--per-kernel"], "csv": [], "db": [], "parquet": [], "perfetto": []}
MOST_TIMES_THE_TEXT = 20
MOST_BYTES_FOR_A_KERNEL = 100_000


@dataclass(frozen=True, order=True)
class Cost:
    cpu_seconds: float
    peak_megabytes: float
    output_bytes: int


def once(command: list[str]) -> Cost:
    with tempfile.TemporaryDirectory() as folder:
        child = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
        if child.returncode:
            sys.exit(f"{' '.join(command)} failed with {child.returncode}")
        size = sum(file.stat().st_size for file in Path(folder).rglob("*") if file.is_file())
        return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6, size)


def best(command: list[str], runs: int) -> Cost:
    return min(once(command) for _ in range(runs))


def report(work: str, cost: Cost, text: Cost) -> None:
    cells = [work, f"{cost.cpu_seconds:.2f}", f"{cost.cpu_seconds / text.cpu_seconds:.1f}"]
    print(f"| {' | '.join(cells)} | {cost.peak_megabytes:.0f} | {cost.output_bytes / 1e6:.1f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rpc", type=Path, help="the release binary")
    parser.add_argument("--kernels", type=int, default=1000, help="each is launched about twice")
    parser.add_argument("--compact-only", action="store_true", help="the full forms write up to 2 MB for each kernel")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as workload:
        generate.long_form(Path(workload), 2 * args.kernels, args.kernels)
        analyze = [str(args.rpc.resolve()), "analyze", "-q", "-p", workload]
        # The first run of each command may compile its plugins.
        text = best(analyze, 5)
        print("| Output | CPU seconds | Times the text report | Peak MB | Output MB |\n|---|--:|--:|--:|--:|")
        report("the text report", text, text)
        too_costly = []
        for name, flags in FORMATS.items():
            command = [*analyze, *flags, "--output-format", name]
            compact = best([*command, "--compact"], 3)
            report(f"`{name}`, compact", compact, text)
            is_slow = compact.cpu_seconds > MOST_TIMES_THE_TEXT * text.cpu_seconds
            if is_slow or compact.output_bytes > MOST_BYTES_FOR_A_KERNEL * args.kernels:
                too_costly.append(name)
            if not args.compact_only:
                report(f"`{name}`, full", once(command), text)
    if too_costly:
        sys.exit(f"over {MOST_TIMES_THE_TEXT} times the text report, or too large: {', '.join(too_costly)}")


if __name__ == "__main__":
    main()
