"""Times rpc on large inputs beside DuckDB and Polars, and prints a table. It needs `pip install duckdb polars`."""

import argparse
import json
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from cost import JSON, Cost, measure
from inputs.dispatches import long_form, trace_csv, trace_rocpd

RIVALS = Path(__file__).parent / "rivals" / "run.py"
KERNELS = 2000


@dataclass(frozen=True)
class Bench:
    rpc: str
    make_workload: str
    folder: Path
    repeats: int
    scale: float

    def data(self, write: Callable[[Path, int, int], None], dispatches: int) -> Path:
        """Writes an input, unless an earlier run left it."""
        count = round(dispatches * self.scale)
        folder = self.folder / f"{write.__name__}-{count}"
        if not folder.exists():
            partial = folder.with_suffix(".partial")
            partial.mkdir(parents=True)
            write(partial, count, KERNELS)
            partial.rename(folder)
        return folder

    def wide_form(self, folder: Path, count: int, _kernels: int) -> None:
        subprocess.run([sys.executable, self.make_workload, str(folder), "--dispatches", str(count)], check=True)

    def analyze(self, folder: Path, *flags: str) -> Cost:
        return min(measure([self.rpc, "analyze", "-p", str(folder), *flags]) for _ in range(self.repeats))

    def rival(self, work: str, files: list[Path]) -> Cost:
        runs = [measure([sys.executable, str(RIVALS), work, *map(str, files)]) for _ in range(self.repeats)]
        return min(replace(run, seconds=float(run.output.split()[0]), output=run.output.split()[1]) for run in runs)

    def wide(self, dispatches: int) -> None:
        folder = self.data(self.wide_form, dispatches)
        files = [*sorted(folder.glob("SQ_*.csv")), folder / "pmc_perf.csv"]
        rivals = {"DuckDB": self.rival("duckdb-sum", files), "Polars": self.rival("polars-sum", files)}
        faster = min(rivals.values())
        for name, cost in rivals.items():
            report(folder, f"{name}, sums", cost, faster)
        report(folder, "rpc, full analysis", self.analyze(folder), faster)
        report(folder, "rpc -b 2", self.analyze(folder, "-b", "2"), faster)

    def trace(self) -> None:
        table = self.data(trace_csv, 10_000_000)
        duckdb = self.rival("duckdb-hotspots", list(table.iterdir()))
        report(table, "DuckDB, GROUP BY", duckdb, duckdb)
        for folder in table, self.data(trace_rocpd, 10_000_000):
            report(folder, "rpc -b 0, hotspots", self.analyze(folder, "-b", "0"), duckdb)
            report(folder, "rpc, hotspots and timeline", self.analyze(folder), duckdb)
            result = measure([self.rpc, "analyze", "-p", str(folder), *JSON])
            if json.loads(result.output)["workloads"][0]["kernels"][0]["sum_ns"] != float(duckdb.output):
                sys.exit(f"{folder}: rpc and DuckDB disagree on the top kernel's total time")

    def long(self) -> None:
        small, large = (self.data(long_form, dispatches) for dispatches in (100_000, 1_000_000))
        base = self.analyze(small, "--per-kernel")
        report(small, "rpc --per-kernel", base, base)
        report(large, "rpc --per-kernel", self.analyze(large, "--per-kernel"), base)


def report(folder: Path, work: str, cost: Cost, base: Cost) -> None:
    gigabytes = sum(file.stat().st_size for file in folder.iterdir()) / 1e9
    cells = [folder.name, f"{gigabytes:.2f}", work, f"{cost.seconds:.2f}", f"{cost.megabytes:.0f}"]
    print(f"| {' | '.join(cells)} | {cost.seconds / base.seconds:.2f} |", flush=True)


CASES: dict[str, Callable[[Bench], None]] = {
    "wide-10k": lambda bench: bench.wide(10_000),
    "wide-100k": lambda bench: bench.wide(100_000),
    "trace": Bench.trace,
    "long": Bench.long,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rpc", help="a release build")
    parser.add_argument("--make-workload", default="../shared/bench/make-workload", help="writes wide workloads")
    parser.add_argument("--only", choices=CASES, nargs="+", default=list(CASES))
    parser.add_argument("--keep", type=Path, help="a folder in which to keep the inputs for later runs")
    parser.add_argument("--repeats", type=int, default=3, help="the fastest counts")
    parser.add_argument("--scale", type=float, default=1.0, help="of the number of dispatches")
    arguments = parser.parse_args()
    print("| Input | GB | Work | Seconds | Peak MB | Time ratio |\n|---|--:|---|--:|--:|--:|")
    for case in arguments.only:
        with tempfile.TemporaryDirectory() as scratch:
            folder = arguments.keep or Path(scratch)
            CASES[case](Bench(arguments.rpc, arguments.make_workload, folder, arguments.repeats, arguments.scale))


if __name__ == "__main__":
    main()
