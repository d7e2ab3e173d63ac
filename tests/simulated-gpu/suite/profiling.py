"""Runs a command on simulated GPUs, and ends it if it hangs."""

import json
import os
import signal
import subprocess
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from simulate import SOURCES, simulated_environment

from suite.journal import Journal
from suite.stored import Call, Copy, Dispatch, calls_of, copies_of, dispatches_of, processes_of

RPC = str(Path(os.environ.get("RPC", SOURCES.parents[1] / "target/release/rpc")).resolve())

# A command has hung once the GPUs have been idle for this long. A slow machine is then no failure.
IDLE_LIMIT_SECONDS = 60


@dataclass
class Outcome:
    folder: Path
    exit_code: int | None  # None if it hung
    output: str

    @property
    def workload(self) -> Path:
        return self.folder / "workload"

    @cached_property
    def journal(self) -> Journal:
        return Journal(self.folder / "journal")

    @cached_property
    def dispatches(self) -> list[Dispatch]:
        return [dispatch for process in processes_of(self.workload) for dispatch in dispatches_of(process)]

    @cached_property
    def calls(self) -> list[Call]:
        return [call for process in processes_of(self.workload) for call in calls_of(process)]

    @cached_property
    def copies(self) -> list[Copy]:
        return [copy for process in processes_of(self.workload) for copy in copies_of(process)]

    @property
    def counted(self) -> list[Dispatch]:
        return [dispatch for dispatch in self.dispatches if dispatch.values]

    @property
    def warnings(self) -> list[str]:
        return [line for line in self.output.splitlines() if "warning" in line.lower()]

    @property
    def plan(self) -> Any:
        return json.loads((self.workload / "rpc-workload.json").read_text())

    def analysis(self, *flags: str) -> Any:
        command = [RPC, "analyze", "-p", str(self.workload), "--output-format", "json", "--output-name", "-", *flags]
        return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)["workloads"][0]

    def table(self, table_id: str, *flags: str) -> list[Any]:
        """Each row's values, and its name."""
        (rows,) = (table["rows"] for table in self.analysis(*flags)["tables"] if table["id"] == table_id)
        return [{"name": row["name"], **row["values"]} for row in rows]

    def query(self, *arguments: str) -> Any:
        command = [RPC, "query", "-p", str(self.workload), *arguments, "--output-format", "json"]
        return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)


def wait_unless_idle(process: subprocess.Popen[bytes], journal: Path) -> int | None:
    while True:
        size_before = journal.stat().st_size
        try:
            return process.wait(IDLE_LIMIT_SECONDS)
        except subprocess.TimeoutExpired:
            if journal.stat().st_size == size_before:
                return None


def kill_session(leader: subprocess.Popen[bytes]) -> None:
    """rpc may have given the application a process group of its own, but they share the session."""
    for entry in Path("/proc").glob("[0-9]*"):
        try:
            if os.getsid(int(entry.name)) == leader.pid:
                os.kill(int(entry.name), signal.SIGKILL)
        except ProcessLookupError:
            pass
    leader.wait()


def run_simulated(folder: Path, command: list[str], gpus: list[str], variables: dict[str, str]) -> Outcome:
    journal, output = folder / "journal", folder / "output"
    journal.touch()
    environment = simulated_environment(folder / "machine", gpus) | variables | {"SIMULATED_GPU_JOURNAL": str(journal)}
    with output.open("wb") as file:
        process = subprocess.Popen(
            command,
            cwd=folder,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=file,
            stderr=file,
            start_new_session=True,
        )
    try:
        exit_code = wait_unless_idle(process, journal)
    finally:
        kill_session(process)
    return Outcome(folder, exit_code, output.read_text(errors="replace"))
