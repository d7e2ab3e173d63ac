"""Runs that count one launch in a hundred. A tool that switches counting off between those can hang them."""

import os
from concurrent.futures import ThreadPoolExecutor

from simulate import build

from suite.case import ONE_PASS, Case, launches

RUNS = int(os.environ.get("HANG_RUNS", "3"))

# The runs are each other's load: more of them than there are CPUs.
RUNS_AT_ONCE = len(os.sched_getaffinity(0)) + 1


class Hangs(Case):
    def check_no_hang(self, total: int, other_steps: str = "", **variables: str) -> None:
        chosen = range(100, total + 1, 100)
        flags = f"{ONE_PASS} -k gemm --launch {' '.join(map(str, chosen))}"

        def run_once() -> None:
            outcome = self.profile(f"{flags} -- steps {other_steps} gemm:{total},sync", "gfx942", [0], **variables)
            self.assertEqual(launches(outcome.counted), [("gemm", number) for number in chosen])

        build()
        with ThreadPoolExecutor(RUNS_AT_ONCE) as pool:
            runs = [pool.submit(run_once) for _ in range(RUNS)]
        failures = [run.exception() for run in runs if run.exception()]
        if failures:
            self.fail(f"{len(failures)} of {RUNS} runs failed. The first: {failures[0]}")

    def test_while_other_threads_launch_now_and_then(self) -> None:
        self.check_no_hang(6000, "saxpy:1000000,threads=3,queue=1,background,sync,every=25")

    def test_while_the_runtimes_signal_thread_loses_the_cpu(self) -> None:
        self.check_no_hang(1000, SIMULATED_GPU_PREEMPT="10")
