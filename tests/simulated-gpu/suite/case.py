"""What every test builds on: a profile on simulated GPUs, and its comparison with their journal."""

import shlex
import shutil
import tempfile
import unittest
from collections.abc import Sequence
from pathlib import Path

from suite.counter_names import CounterNames
from suite.journal import KernelRun
from suite.profiling import RPC, Outcome, run_simulated
from suite.stored import Dispatch

# The flags for one short pass. SQ_WAVES comes along, as the divisor of `rpc analyze -n per_wave`.
ONE_PASS = "-b salu.instructions"

# ROCr converts the GPU's ticks with floating point.
CLOCK_TOLERANCE_NS = 20


class Case(unittest.TestCase):
    def new_folder(self) -> Path:
        folder = Path(tempfile.mkdtemp(prefix="real-rocm-"))
        self.addCleanup(shutil.rmtree, folder)
        return folder

    def simulate(
        self, command: str, gpus: str = "gfx942", exit_codes: Sequence[int] = (0,), **variables: str
    ) -> Outcome:
        outcome = run_simulated(self.new_folder(), shlex.split(command), gpus.split(), variables)
        self.assertIsNotNone(outcome.exit_code, f"{command} hung:\n{outcome.output}")
        self.assertIn(outcome.exit_code, exit_codes, f"{command}:\n{outcome.output}")
        return outcome

    def profile(
        self, arguments: str, gpus: str = "gfx942", exit_codes: Sequence[int] = (0,), **variables: str
    ) -> Outcome:
        """Runs `rpc profile`, and holds every time and value that it stored to the journal."""
        outcome = self.simulate(f"{shlex.quote(RPC)} profile -d workload {arguments}", gpus, exit_codes, **variables)
        self.assertTrue(outcome.plan["simulated"])
        names = CounterNames(outcome.workload)
        for dispatch in outcome.dispatches:
            # Only a process that died may leave a launch without its time.
            if dispatch.has_process_finished or dispatch.start_ns is not None:
                self.assert_values_are_given(dispatch, self.run_of(outcome, dispatch), names)
        return outcome

    def run_of(self, outcome: Outcome, dispatch: Dispatch) -> KernelRun:
        assert dispatch.start_ns is not None and dispatch.duration_ns is not None, f"not timed: {dispatch}"
        run = outcome.journal.kernel_nearest_to(dispatch.pid, dispatch.gpu, dispatch.start_ns)
        self.assertAlmostEqual(dispatch.start_ns, run.start_ns, delta=CLOCK_TOLERANCE_NS)
        self.assertAlmostEqual(dispatch.duration_ns, run.duration_ns, delta=CLOCK_TOLERANCE_NS)
        self.assertEqual(dispatch.waves, run.waves)
        return run

    def assert_values_are_given(self, dispatch: Dispatch, run: KernelRun, names: CounterNames) -> None:
        if dispatch.values:
            self.assertEqual(run.kernels_in_reading, 1, "other kernels ran while this one was counted")
        for (counter, channel), stored in dispatch.values.items():
            given = run.reading[names.event_of(counter)]
            # The GPU's values grow with the XCC, and within it with the channel, as a channel's index does.
            expected = sum(given) if channel is None else sorted(given)[channel]
            self.assertEqual(stored, expected, f"{counter}, channel {channel}, in {dispatch.run}")

    def assert_all_are_timed(self, outcome: Outcome) -> None:
        timed = [dispatch for dispatch in outcome.dispatches if dispatch.start_ns is not None]
        self.assertEqual(len(timed), len(outcome.journal.kernels()), outcome.output)


def launches(dispatches: list[Dispatch]) -> list[tuple[str, int]]:
    return [(dispatch.kernel, dispatch.occurrence) for dispatch in dispatches]
