"""What DuckDB and Polars do beside rpc: read the same files and add up columns.

Usage: rivals.py WORK FILE... It prints the seconds of the queries alone, and the first value of the last result.
"""

import importlib
import sys
import time
from collections.abc import Callable
from pathlib import Path

HERE = Path(__file__).parent
COUNTERS = "^(SQC?|T[AD]|TC[ACP]|SPI|CP[CF]|GRBM)_.*$"


def duckdb_query(name: str) -> Callable[[str], object]:
    connection, query = importlib.import_module("duckdb").connect(), (HERE / name).read_text()
    connection.execute("SET enable_progress_bar = false")
    return lambda file: connection.execute(query, [file]).fetchall()[0][0]


def polars_sum() -> Callable[[str], object]:
    polars = importlib.import_module("polars")
    return lambda file: polars.scan_csv(file).select(polars.col(COUNTERS).sum()).collect().row(0)[0]


WORK: dict[str, Callable[[], Callable[[str], object]]] = {
    "duckdb-sum": lambda: duckdb_query("sum_columns.sql"),
    "duckdb-hotspots": lambda: duckdb_query("hotspots.sql"),
    "polars-sum": polars_sum,
}

if __name__ == "__main__":
    read = WORK[sys.argv[1]]()
    started = time.perf_counter()
    results = [read(file) for file in sys.argv[2:]]
    print(time.perf_counter() - started, results[-1])
