"""The results of rpc, a profiler for AMD GPUs, as pandas or Polars frames. The rpc binary computes every value."""

from __future__ import annotations

import importlib
import importlib.metadata
import json
import os
import subprocess
import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Generic, Literal, TypeVar, cast, overload

if TYPE_CHECKING:
    import pandas
    import polars

__all__ = ["DataWarning", "Error", "Workload", "open"]

Frame = TypeVar("Frame")
Record = dict[str, Any]
Flag = str | int | float | bool | None | Sequence[str | int]


class Error(Exception):
    """rpc refused the request, or could not finish it. The text says why, and what to do."""


class DataWarning(UserWarning):
    """What rpc says beside a result: a repair, a doubt about the data, or why a value is missing."""


def _binary() -> str:
    files = importlib.metadata.files("rpc-profiler") or []
    return str(next(file for file in files if file.name == "rpc").locate())


def _flags(flags: Mapping[str, Flag]) -> list[str]:
    """`skip_launches=1` is `--skip-launches=1`, and a list repeats its flag."""
    words = []
    for name, value in flags.items():
        flag = "--" + name.replace("_", "-")
        if value is True:
            words.append(flag)
        elif isinstance(value, Sequence) and not isinstance(value, str):
            words.extend(f"{flag}={item}" for item in value)
        elif value is not None and value is not False:
            words.append(f"{flag}={value}")
    return words


@dataclass(frozen=True)
class Workload(Generic[Frame]):
    """A recording. Each method takes the filters of `rpc analyze` as keywords, such as `kernel=0` or `step="3-5"`."""

    source: tuple[str, ...]
    library: str

    def query(
        self, metrics: str | Iterable[str] = (), group_by: str | Sequence[str] = "kernel", **flags: Flag
    ) -> Frame:
        """A row for each group, and a column for each metric. `sort`, `limit` and `statistic` are as in `rpc query`."""
        names = [metrics] if isinstance(metrics, str) else list(metrics)
        return self._frame(self._run("query", *_flags({"group_by": group_by, **flags}), "--", *names))

    def kernels(self, **flags: Flag) -> Frame:
        """The kernels by total time, with their full names and the statistics of their durations."""
        workload = self._analyze("--block=0", *_flags(flags))
        return self._labelled(workload["kernels"], workload)

    def dispatches(self, metrics: str | Iterable[str] = "kernel.duration", **flags: Flag) -> Frame:
        """A row for each dispatch."""
        return self.query(metrics, ["dispatch", "shape", "gpu"], **flags)

    def findings(self, **flags: Flag) -> Frame:
        """The verdicts, advice and warnings of the summary."""
        workload = self._analyze("--summary", *_flags(flags))
        fields = ("kind", "rule", "title", "kernel_rank", "short_name", "detail", "advice", "command")
        records = [
            {field: finding.get(field) for field in fields}
            | {"percent_of_gpu_time": (finding["gain"] or {}).get("percent_of_gpu_time")}
            | {"percent_of_wall_time": (finding.get("wall_gain") or {}).get("percent_of_wall_time")}
            for finding in workload["findings"]
        ]
        return self._labelled(records, workload)

    def steps(self, **flags: Flag) -> Frame:
        """A row for each step, with where its time went, in nanoseconds."""
        workload = self._analyze("--plugin=timeline", f"--plugin-option=timeline.rows={2**31}", *_flags(flags))
        table = next((table for table in workload["tables"] if table["id"] == "timeline.steps"), None)
        if table is None:
            raise Error(f"{workload['path']} has no steps. They need a trace with markers, or kernels that repeat.")
        return self._labelled([{"step": row["name"], **row["values"]} for row in table["rows"]], workload)

    def _run(self, command: str, *words: str) -> Any:
        arguments = [_binary(), command, *self.source, "--output-format=json", *words]
        done = subprocess.run(arguments, capture_output=True, encoding="utf-8", errors="replace", check=False)
        if done.returncode != 0:
            raise Error(done.stderr.strip().removeprefix("error: ") or f"rpc ended with {done.returncode}")
        for line in filter(None, done.stderr.splitlines()):
            warnings.warn(line.removeprefix("warning: "), DataWarning, stacklevel=3)
        return json.loads(done.stdout)

    def _analyze(self, *words: str) -> Record:
        return cast(Record, self._run("analyze", "--output-name=-", *words)["workloads"][0])

    def _labelled(self, records: list[Record], workload: Record) -> Frame:
        return self._frame([record | {"simulated": True} for record in records] if workload["simulated"] else records)

    def _frame(self, records: list[Record]) -> Frame:
        library = importlib.import_module(self.library)
        # Polars would take a column's type from its first rows, which may all be missing.
        options = {"infer_schema_length": None} if self.library == "polars" else {}
        return cast(Frame, library.DataFrame(records, **options))


@overload
def open(
    path: str | os.PathLike[str], frames: Literal["pandas"] = "pandas", **flags: Flag
) -> Workload[pandas.DataFrame]: ...
@overload
def open(path: str | os.PathLike[str], frames: Literal["polars"], **flags: Flag) -> Workload[polars.DataFrame]: ...
def open(path: str | os.PathLike[str], frames: str = "pandas", **flags: Flag) -> Workload[Any]:
    """Anything that `rpc analyze -p` reads. `flags`, such as `specs_correction`, apply to every call."""
    if frames not in ("pandas", "polars"):
        raise ValueError(f"frames is {frames!r}. Pass 'pandas' or 'polars'.")
    os.stat(path)
    return Workload((f"--path={os.fspath(path)}", *_flags(flags)), frames)
