"""Copies, HIP calls and RCCL calls in a trace, by the native tool and through rocprofv3."""

import re
from collections import Counter
from typing import NamedTuple

from simulate import real_rocm

from suite.case import CLOCK_TOLERANCE_NS, Case
from suite.profiling import Outcome
from suite.stored import short_name

THROUGH_ROCPROFV3 = "--no-native-tool --marker-trace"
SENDS = "steps send=host,0,1000000 gemm:1 send=0,1,2000000 send=1,1,3000001 send=1,host,4000000"
LAUNCH = "hipModuleLaunchKernel"
MIB = 2**20


class LoggedCall(NamedTuple):
    """A call as hipcalls saw it, from outside."""

    function: str
    thread: int
    before_ns: int
    after_ns: int


def logged_calls(outcome: Outcome) -> list[LoggedCall]:
    lines = re.findall(r"called (\w+) (\d+) (\d+) (\d+)", outcome.output)
    return [LoggedCall(function, *map(int, numbers)) for function, *numbers in lines]


class Copies(Case):
    def trace_sends(self, flags: str) -> Outcome:
        outcome = self.profile(f"--trace-only {flags} -- {SENDS}", gpus="gfx942 gfx942")
        ends = [(copy.direction, copy.source, copy.destination) for copy in outcome.copies]
        expected = [("host to GPU", None, 0), ("GPU to GPU", 0, 1), ("GPU to GPU", 1, 1), ("GPU to host", 1, None)]
        self.assertEqual(ends, expected)
        for copy, run in zip(outcome.copies, outcome.journal.copies, strict=True):
            self.assertAlmostEqual(copy.start_ns, run.start_ns, delta=CLOCK_TOLERANCE_NS)
            self.assertAlmostEqual(copy.duration_ns, run.duration_ns, delta=CLOCK_TOLERANCE_NS)
        return outcome

    def test_a_copy_has_its_ends_size_and_times(self) -> None:
        self.assertEqual([copy.bytes for copy in self.trace_sends("").copies], [1000000, 2000000, 3000001, 4000000])

    def test_a_copy_through_rocprofv3_has_no_size(self) -> None:
        self.assertEqual([copy.bytes for copy in self.trace_sends(THROUGH_ROCPROFV3).copies], [None] * 4)

    def test_copies_in_a_pause_or_outside_the_chosen_range_are_left_out(self) -> None:
        steps = "gemm:1 send=host,0,1 push=step send=host,0,2 pause send=host,0,3 resume gemm:1 pop send=host,0,4"
        outcome = self.profile(f"--trace-only --range step -- steps {steps}")
        self.assertEqual([copy.bytes for copy in outcome.copies], [2])

    def test_a_forked_child_has_its_own_copies(self) -> None:
        steps = "fork gemm:1 send=host,0,1 join gemm:1 send=0,host,2"
        outcome = self.profile(f"--trace-only -- steps {steps}")
        self.assertCountEqual([copy.bytes for copy in outcome.copies], [1, 2])


class Calls(Case):
    def setUp(self) -> None:
        if b"librocprofiler-register" not in (real_rocm() / "lib/libamdhip64.so").read_bytes():
            self.skipTest("this HIP was built without reporting its calls to the SDK")

    def trace(self, flags: str, application: str = "hipcalls 3 2", **variables: str) -> Outcome:
        return self.profile(f"--trace-only {flags} -- {application}", "gfx90a", (0,), **variables)

    def assert_calls_are_the_logged(self, outcome: Outcome, logged: list[LoggedCall]) -> None:
        reductions = [call for call in outcome.calls if call.library == "RCCL"]
        functions = {call.function for call in logged}
        outermost = [
            call
            for call in outcome.calls
            if call.function in functions and not any(it.start_ns < call.start_ns < it.end_ns for it in reductions)
        ]
        for call, log in zip(outermost, logged, strict=True):
            self.assertEqual((call.function, call.thread), (log.function, log.thread))
            self.assertTrue(log.before_ns <= call.start_ns < call.end_ns <= log.after_ns, f"{call} is not in {log}")
        self.assertEqual({call.function for call in reductions}, {"ncclAllReduce"})
        self.assertNotIn("hipGetLastError", {call.function for call in outcome.calls})

    def assert_work_has_its_calls(self, outcome: Outcome) -> None:
        """There is one stream, so the work runs in the order of its calls."""
        launches = [(call.correlation, call.thread) for call in outcome.calls if call.function == LAUNCH]
        self.assertEqual([(it.correlation, it.thread) for it in outcome.dispatches], launches)
        copying = [call.correlation for call in outcome.calls if call.function == "hipMemcpyAsync"]
        self.assertEqual([copy.correlation for copy in outcome.copies], copying)

    def check_training(self, flags: str) -> Outcome:
        outcome = self.trace(flags)
        self.assert_calls_are_the_logged(outcome, logged_calls(outcome))
        self.assert_work_has_its_calls(outcome)
        self.assertEqual([copy.direction for copy in outcome.copies], ["host to GPU", "GPU to host"] * 3)
        # A range holds only the launches of its own thread.
        rows = outcome.query("total.duration", "--group-by", "kernel,operator")
        expected = [("gemm", "step", 6), ("saxpy", "(none)", 3), ("copy", "step", 3)]
        self.assertCountEqual([(short_name(row["kernel"]), row["operator"], row["count"]) for row in rows], expected)
        self.assertEqual(outcome.warnings, [])
        return outcome

    def test_calls_are_those_that_were_made_and_own_their_work(self) -> None:
        self.assertEqual([copy.bytes for copy in self.check_training("").copies], [8 * MIB, 4 * MIB] * 3)

    def test_calls_through_rocprofv3_are_the_same(self) -> None:
        self.check_training(THROUGH_ROCPROFV3)

    def test_the_timeline_adds_up_what_the_gpu_did(self) -> None:
        outcome = self.trace("")
        (gpu,) = outcome.table("timeline.gpus", "--plugin", "timeline")
        self.assertEqual(gpu["computation"], sum(kernel.duration_ns for kernel in outcome.journal.kernels()))
        self.assertEqual(gpu["copy"], sum(copy.duration_ns for copy in outcome.journal.copies))

    def test_a_launch_that_is_passed_on_late_keeps_its_call(self) -> None:
        outcome = self.trace("", "hipsteps 20 200", SIMULATED_GPU_NS_PER_WAVE="1000")
        self.assertEqual(len(outcome.dispatches), 8000)
        self.assert_work_has_its_calls(outcome)

    def test_every_kernel_of_a_graph_has_the_call_that_replayed_it(self) -> None:
        for flags in ["", THROUGH_ROCPROFV3]:
            with self.subTest(flags):
                outcome = self.trace(flags, "hipsteps 3 5 graph")
                replays = [call.correlation for call in outcome.calls if call.function == "hipGraphLaunch"]
                gemms = Counter(it.correlation for it in outcome.dispatches if it.kernel == "gemm")
                self.assertEqual([gemms[replay] for replay in replays], [5, 5, 5])

    def test_calls_in_a_pause_are_left_out(self) -> None:
        outcome = self.trace("", "hipsteps 3 5 pause")
        self.assertEqual(Counter(it.kernel for it in outcome.dispatches), {"gemm": 15})
        self.assert_work_has_its_calls(outcome)

    def test_kernels_only_records_no_call_and_no_copy(self) -> None:
        outcome = self.trace("--kernels-only")
        self.assert_all_are_timed(outcome)
        self.assertEqual((outcome.calls, outcome.copies), ([], []))
