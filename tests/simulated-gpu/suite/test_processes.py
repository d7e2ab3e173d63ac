"""Forks, and the ways in which a process ends."""

import signal
from collections import Counter

from suite.case import ONE_PASS, Case, launches


class Forks(Case):
    def test_a_child_forked_before_the_gpu_is_opened_has_its_own_record(self) -> None:
        outcome = self.profile(f"{ONE_PASS} -- steps fork saxpy:2 join gemm:3")
        by_process = Counter((dispatch.pid, dispatch.kernel) for dispatch in outcome.counted)
        self.assertEqual(sorted(by_process.values()), [2, 3])
        self.assertEqual(len({pid for pid, _ in by_process}), 2)

    def test_a_shell_runs_two_programs(self) -> None:
        outcome = self.profile(f"{ONE_PASS} -- sh -c 'steps gemm:1 & steps saxpy:1; wait'")
        self.assertEqual(sorted(launches(outcome.counted)), [("gemm", 1), ("saxpy", 1)])

    def check_children_that_end_with(self, ending: str, flags: str) -> None:
        outcome = self.profile(f"{flags} -- steps gemm:2 loop=10 fork {ending} join gemm:1 end")
        self.assertEqual(launches(outcome.dispatches), [("gemm", number) for number in range(1, 13)])
        self.assert_all_are_timed(outcome)

    def test_a_child_calls_exit_while_its_parent_is_counted(self) -> None:
        self.check_children_that_end_with("exit=0", ONE_PASS)

    def test_a_child_calls_exit_while_its_parent_is_traced(self) -> None:
        self.check_children_that_end_with("exit=0", "--trace-only")

    def test_a_child_calls_underscore_exit(self) -> None:
        self.check_children_that_end_with("_exit", ONE_PASS)


class Exits(Case):
    def test_exit_keeps_every_launch_and_gives_rpc_its_code(self) -> None:
        outcome = self.profile(f"{ONE_PASS} -- steps gemm:3 exit=7", exit_codes=[7])
        self.assertEqual(len(outcome.counted), 3)

    def test_a_kill_keeps_what_had_been_written(self) -> None:
        outcome = self.profile(f"{ONE_PASS} -- steps gemm:3 sleep=2000 kill", exit_codes=[128 + signal.SIGKILL])
        self.assertEqual(len(outcome.counted), 3)

    def test_the_last_launches_before_underscore_exit_are_kept(self) -> None:
        # The SDK lets the application go on before it gives the tool the results.
        outcome = self.profile(f"{ONE_PASS} -- steps copy:5,sync sleep=200 gemm:5 _exit")
        self.assertEqual(len(outcome.counted), 10)
        self.assert_all_are_timed(outcome)

    def test_the_only_launches_before_underscore_exit_are_kept(self) -> None:
        outcome = self.profile(f"{ONE_PASS} -- steps gemm:3 _exit")
        self.assertEqual(len(outcome.counted), 3)
        self.assert_all_are_timed(outcome)
