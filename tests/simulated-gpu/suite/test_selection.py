"""Which launches are counted, and with which counters."""

from collections import Counter

from suite.case import ONE_PASS, Case, launches


class Selection(Case):
    def test_a_kernel_is_chosen_by_name_and_every_launch_is_timed(self) -> None:
        outcome = self.profile(f"{ONE_PASS} -k gemm -- steps saxpy:2 gemm:2 copy:1 gemm:1")
        self.assertEqual(launches(outcome.counted), [("gemm", 1), ("gemm", 2), ("gemm", 3)])
        self.assert_all_are_timed(outcome)

    def test_launches_are_chosen_by_number(self) -> None:
        outcome = self.profile(f"{ONE_PASS} -k gemm --launch 2:3 150 299: -- steps loop=300 gemm:1 saxpy:1 end")
        self.assertEqual(launches(outcome.counted), [("gemm", number) for number in [2, 3, 150, 299, 300]])
        self.assert_all_are_timed(outcome)

    def test_launches_are_numbered_across_an_unload(self) -> None:
        outcome = self.profile(f"{ONE_PASS} --launch 2 4 -- steps saxpy:3 unload saxpy:3")
        self.assertEqual(launches(outcome.counted), [("saxpy", 2), ("saxpy", 4)])

    def test_top_counts_the_kernel_with_the_most_time(self) -> None:
        outcome = self.profile(f"{ONE_PASS} --top 1 -- steps gemm:5 saxpy:2,grid=1048576 copy:5")
        self.assertEqual(launches(outcome.counted), [("saxpy", 1), ("saxpy", 2)])


class Multiplexing(Case):
    def test_the_sets_take_equal_turns_among_many_threads(self) -> None:
        threads, launches_each = 48, 5
        steps = f"gemm:{launches_each},threads={threads} saxpy:{launches_each},threads={threads},sync"
        outcome = self.profile(f"--iteration-multiplexing --no-roof -- steps {steps}")
        self.assertEqual(len(outcome.counted), 2 * threads * launches_each)
        self.assertEqual(len({dispatch.thread for dispatch in outcome.counted}), 2 * threads)

        (run,) = outcome.plan["runs"]
        for kernel in ["gemm", "saxpy"]:
            turns = Counter(frozenset(it.values) for it in outcome.counted if it.kernel == kernel)
            self.assertEqual(len(turns), len(run["sets"]))
            self.assertLessEqual(max(turns.values()) - min(turns.values()), 1)
