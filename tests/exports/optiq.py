"""Runs the queries of ROCm Optiq's reader against the `db` writer's output.

Usage: optiq.py RPC SHARED_FOLDER OPTIQ_CHECKOUT

The queries are lifted from Optiq's C++ when this runs: string literals are joined as its code joins them, its version
tests are taken as true, and each parameter is 1.
"""

import json
import re
import sqlite3
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

READER = "src/model/src/database/rocprofvis_db_compute.cpp"
CHART = "src/view/src/compute/rocprofvis_compute_memory_chart.cpp"
LITERAL = r'"((?:[^"\\]|\\.)*)"'
# No release of rocprof-compute writes the tables that Optiq's PC sampling queries name.
SAMPLING = re.compile("source_files|source_lines|code_objects|pc_sampling")
# docs/reference/exports.md says why. MFMA is the older name of Matrix Ops.
NOT_WRITTEN = {"MFMA", "GWS", "Active CUs (deprecated)", "Num CUs", "sL1D Lat"}


def expression(code: str) -> str:
    if "?" in re.sub(LITERAL, "", code):
        return str(re.findall(LITERAL, code.split("?", 1)[1])[0])
    parts = re.findall(LITERAL, code)
    return ("1" if not code.lstrip().startswith('"') else "") + "".join(parts)


def queries(source: str) -> Iterator[str]:
    source = re.sub(r"//.*", "", source)
    # Drop the branches for schemas before 1.3.0.
    source = re.sub(r'else\s*\{[^{}]*\bcompute_(?:metric_value|metric_view|roofline_data)\b[^{}]*\}', "", source)
    yield from re.findall(r'"((?:CREATE INDEX|SELECT \*)[^"]*)"', source)
    query = ""
    for operator, code in re.findall(r'\b\w*query(?:_out)?\s*(\+?=)((?:"[^"]*"|[^;"])*);', source):
        text = expression(code)
        if operator == "=":
            yield query
            query = ""
        if text != "," and "in_query" not in code or code.count('"') and text != ",":
            query += text
    yield query


def check(database: Path, optiq: Path) -> None:
    connection, source = sqlite3.connect(database), (optiq / READER).read_text()
    metadata = connection.execute("SELECT * FROM compute_metadata").fetchall()
    assert [len(row) for row in metadata] == [4]
    lifted = {query for query in queries(source) if "compute_" in query and not SAMPLING.search(query)}
    assert len(lifted) >= 18, f"only {len(lifted)} queries were found"
    for query in sorted(lifted):
        rows = connection.execute(query).fetchall()
        assert rows or query.startswith("CREATE"), f"no rows for: {query}"

    positions: dict[str, int] = {}
    for (metric_id,) in connection.execute("SELECT metric_id FROM compute_metric_definition"):
        table, row = metric_id.rsplit(".", 1)
        positions[table] = positions.get(table, -1) + 1
        assert int(row) == positions[table], f"Optiq would take {metric_id} for row {positions[table]}"

    ceilings = json.loads(connection.execute("SELECT roofline_bench_extdata FROM compute_workload").fetchone()[0])
    known = set(re.findall(r'\{"(\w+)", kRPVComputeColumnWorkloadRooflineBench', source))
    assert {"HBMBw", "FP32Flops"} <= known & set(ceilings)

    wanted = set(re.findall(r'\{"([^"]+)", [A-Z0-9_]+\}', (optiq / CHART).read_text()))
    chart = "SELECT metric_name FROM compute_kernel_metric_view WHERE metric_id LIKE '3.1.%'"
    absent = wanted - {name for (name,) in connection.execute(chart)}
    assert absent == NOT_WRITTEN, absent ^ NOT_WRITTEN
    print(f"{len(lifted)} queries ran, and {len(wanted - absent)} of {len(wanted)} memory-chart names are there")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        output = Path(scratch) / "out.db"
        flags = ["-q", "--output-format", "db", "--output-name", str(output)]
        subprocess.run([sys.argv[1], "analyze", "-p", sys.argv[2] + "/recordings/mi200", *flags], check=True)
        check(output, Path(sys.argv[3]))
