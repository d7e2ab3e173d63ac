"""Times each export of a workload with many kernels, in both forms, beside the text report. It prints a table."""

import argparse
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from cost import Cost, measure
from inputs.dispatches import long_form

FORMATS = {"json": ["--per-kernel"], "csv": [], "db": [], "parquet": [], "perfetto": []}
MOST_TIMES_THE_TEXT = 20
MOST_BYTES_FOR_A_KERNEL = 100_000


@dataclass(frozen=True)
class Export:
    cost: Cost
    size: int


def once(command: list[str]) -> Export:
    with tempfile.TemporaryDirectory() as folder:
        cost = measure(command, folder=Path(folder))
        return Export(cost, sum(file.stat().st_size for file in Path(folder).rglob("*") if file.is_file()))


def best(command: list[str], runs: int) -> Export:
    return min((once(command) for _ in range(runs)), key=lambda export: export.cost.cpu_seconds)


def report(work: str, export: Export, text: Export) -> None:
    seconds = export.cost.cpu_seconds
    cells = [work, f"{seconds:.2f}", f"{seconds / text.cost.cpu_seconds:.1f}", f"{export.cost.megabytes:.0f}"]
    print(f"| {' | '.join(cells)} | {export.size / 1e6:.1f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rpc", type=Path, help="the release binary")
    parser.add_argument("--kernels", type=int, default=1000, help="each is launched about twice")
    parser.add_argument("--compact-only", action="store_true", help="the full forms write up to 2 MB for each kernel")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as workload:
        long_form(Path(workload), 2 * args.kernels, args.kernels)
        analyze = [str(args.rpc.resolve()), "analyze", "-q", "-p", workload]
        text = best(analyze, 5)
        print("| Output | CPU seconds | Times the text report | Peak MB | Output MB |\n|---|--:|--:|--:|--:|")
        report("the text report", text, text)
        too_costly = []
        for name, flags in FORMATS.items():
            command = [*analyze, *flags, "--output-format", name]
            compact = best([*command, "--compact"], 3)
            report(f"`{name}`, compact", compact, text)
            is_slow = compact.cost.cpu_seconds > MOST_TIMES_THE_TEXT * text.cost.cpu_seconds
            if is_slow or compact.size > MOST_BYTES_FOR_A_KERNEL * args.kernels:
                too_costly.append(name)
            if not args.compact_only:
                report(f"`{name}`, full", once(command), text)
    if too_costly:
        sys.exit(f"over {MOST_TIMES_THE_TEXT} times the text report, or too large: {', '.join(too_costly)}")


if __name__ == "__main__":
    main()
