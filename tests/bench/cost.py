"""What one run of a command costs."""

import os
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

JSON = ["--output-format", "json", "--output-name", "-"]
MOST_OUTPUT = 1 << 24


@dataclass(frozen=True, order=True)
class Cost:
    seconds: float
    cpu_seconds: float
    megabytes: float
    output: str = ""

    def __str__(self) -> str:
        return f"{self.seconds:.3f} s, {self.megabytes:.0f} MB"


def measure(command: list[str], *, quiet: bool = False, folder: Path | None = None, cache: Path | None = None) -> Cost:
    """Times and peak resident memory. Only the start of the output is kept."""
    environment = {**os.environ, "XDG_CACHE_HOME": str(cache)} if cache else None
    errors = subprocess.DEVNULL if quiet else None
    with tempfile.TemporaryFile("w+") as output:
        started = time.perf_counter()
        child = subprocess.Popen(command, cwd=folder, env=environment, stdout=output, stderr=errors)
        _, status, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - started
        child.returncode = os.waitstatus_to_exitcode(status)
        if child.returncode:
            sys.exit(f"{shlex.join(command)} failed with {child.returncode}")
        output.seek(0)
        return Cost(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6, output.read(MOST_OUTPUT))


def typical(costs: list[Cost]) -> Cost:
    """The median times and the largest memory."""
    seconds = statistics.median(cost.seconds for cost in costs)
    cpu_seconds = statistics.median(cost.cpu_seconds for cost in costs)
    return Cost(seconds, cpu_seconds, max(cost.megabytes for cost in costs))
