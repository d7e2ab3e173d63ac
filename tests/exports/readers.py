"""Reads the exports with the tools that users have, and holds each against the JSON output.

Usage: readers.py RPC SHARED_FOLDER
"""

import json
import math
import re
import sqlite3
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import chdir
from pathlib import Path
from typing import Any

import duckdb
import jsonschema
import pandas

DOCS = Path(__file__).resolve().parents[2] / "docs"
# Objects whose keys are data.
MAPS = {"facts", "values", "missing", "flags"}


def analyze(rpc: str, *arguments: str | Path) -> None:
    subprocess.run([rpc, "analyze", "-q", *arguments], check=True)


def keys(value: Any) -> Iterator[str]:
    if isinstance(value, dict):
        yield from value
        yield from keys([inner for key, inner in value.items() if key not in MAPS])
    elif isinstance(value, list):
        for item in value:
            yield from keys(item)


def check_schema(rpc: str, field: Path) -> None:
    schema = json.loads((DOCS / "json.schema.json").read_text())
    jsonschema.Draft202012Validator.check_schema(schema)
    validator = jsonschema.Draft202012Validator(schema)
    declared = {key for part in [schema, *schema["$defs"].values()] for key in part.get("properties", {})}
    commands: list[list[str | Path]] = [
        ["--example"],
        ["--example", "--per-kernel", "-b", "2", "3", "4", "30"],
        ["--example", "--per-kernel", "--compact"],
        ["-p", field / "gemm-bf16-mi325x", "-p", field / "gemm-fp8-mi325x", "--compact"],
        ["-p", field / "v3-trace-gemm-mi325x", "--list-stats"],
        ["-p", field / "gemm-bf16-mi325x", "-p", field / "gemm-fp8-mi325x", "-b", "2", "4"],
    ]
    for command in commands:
        analyze(rpc, *command, "--output-format", "json", "--output-name", "checked")
        document = json.loads(Path("checked.json").read_text())
        validator.validate(document)
        assert set(keys(document)) <= declared, f"not in the schema: {set(keys(document)) - declared}"
    document["workloads"][0]["kernels"][0]["count"] = "3"
    assert not validator.is_valid(document), "the schema takes a count that is text"


def check_formats_agree(rpc: str, workload: Path) -> None:
    analyze(rpc, "-p", workload, "--output-format", "json,csv,db,parquet", "--output-name", "all")
    saved = json.loads(Path("all.json").read_text())["workloads"][0]
    expected = {
        (row["id"], column["title"]): row["values"][column["key"]]
        for table in saved["tables"]
        for row in table["rows"]
        for column in table["columns"]
        if "metric" in row and row["id"].count(".") == 2 and isinstance(row["values"][column["key"]], int | float)
    }
    assert len(expected) > 300
    frames = {
        "csv": pandas.read_csv("all/workload_metric.csv"),
        "db": pandas.read_sql("SELECT * FROM compute_workload_metric_view", sqlite3.connect("all.db")),
        "parquet": pandas.read_parquet("all.parquet/kernel_metrics.parquet").query("kernel_rank.isna()"),
    }
    for name, frame in frames.items():
        found = {(row.metric_id, row.value_name): row.value for row in frame.itertuples()}
        wrong = [at for at, value in expected.items() if not math.isclose(found.get(at, math.nan), value)]
        assert not wrong, f"{name} differs from the JSON in {wrong[:5]}"

    dispatches = pandas.read_parquet("all.parquet/dispatches")
    assert set(dispatches["rank"]) == {0}
    sums = dispatches.groupby("kernel_rank")["duration_ns"].sum()
    assert all(math.isclose(sums[kernel["rank"]], kernel["sum_ns"]) for kernel in saved["kernels"])
    # The counters are those of the recording itself.
    recorded = pandas.read_csv(next(workload.rglob("pmc_perf.csv*")))
    counters = pandas.read_parquet("all.parquet/counters")
    assert counters.query("counter == 'TCC_MISS' and `pass` == @counters['pass'][0]")["value"].sum() == (
        recorded["TCC_MISS_sum"].sum()
    )


def check_recipes(rpc: str) -> None:
    page = (DOCS / "reference/exports.md").read_text()
    section = page[page.index("### With DuckDB") :]
    [command], [hotspots, hit_rates] = (re.findall(rf"```{kind}\n(.*?)```", section, re.S) for kind in ("sh", "sql"))
    subprocess.run([rpc, *command.split()[1:], "-q"], check=True)
    analyze(rpc, "--example", "--per-kernel", "-b", "l2.hit_rate", "--output-format", "json", "--output-name", "app")
    kernels = json.loads(Path("app.json").read_text())["workloads"][0]["kernels"]

    found = duckdb.execute(hotspots).fetchall()
    assert [row[:3] for row in found] == [(0, kernel["short_name"], kernel["count"]) for kernel in kernels], found
    assert all(math.isclose(row[3], kernel["sum_ns"] / 1e6) for row, kernel in zip(found, kernels, strict=True))
    rates = dict(duckdb.execute(hit_rates).fetchall())
    for kernel in kernels:
        assert math.isclose(rates[kernel["short_name"]], kernel["tables"][0]["rows"][0]["values"]["avg"]), rates


if __name__ == "__main__":
    program, recordings = str(Path(sys.argv[1]).resolve()), Path(sys.argv[2]).resolve() / "field"
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        check_schema(program, recordings)
        check_formats_agree(program, recordings / "monte-carlo-mi308x")
        check_recipes(program)
    print("The schema holds, the formats agree, and the recipes give rpc's own numbers")
