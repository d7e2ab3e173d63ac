"""Collection through the installation's rocprofv3."""

from suite.case import ONE_PASS, Case, launches


class Rocprofv3(Case):
    def test_sums_channels_and_accumulators_are_the_gpus(self) -> None:
        outcome = self.profile("--no-native-tool -b l2.all_channels_hit_rate vmem.latency -- steps gemm:2 saxpy:1")
        self.assertEqual(outcome.plan["collector"], "rocprofv3")
        self.assertEqual(len(outcome.counted), 3 * len(outcome.plan["runs"]))
        stored = {column for dispatch in outcome.counted for column in dispatch.values}
        self.assertLessEqual({("TCC_HIT", channel) for channel in range(128)}, stored)
        self.assertIn(("SQ_INST_LEVEL_VMEM_ACCUM", None), stored)

    def test_a_kernel_and_its_launches_are_chosen(self) -> None:
        outcome = self.profile(f"--no-native-tool {ONE_PASS} -k gemm --launch 2:3 -- steps saxpy:3 gemm:4")
        self.assertEqual(launches(outcome.counted), [("gemm", 2), ("gemm", 3)])

    def test_launches_are_numbered_across_an_unload(self) -> None:
        outcome = self.profile(f"--no-native-tool {ONE_PASS} --launch 2 -- steps saxpy:3 unload saxpy:3")
        self.assertEqual(launches(outcome.counted), [("saxpy", 2)])

    def test_a_trace_has_every_launch_and_its_range(self) -> None:
        outcome = self.profile("--no-native-tool --trace-only --marker-trace -- steps gemm:1 push=step saxpy:2 pop")
        self.assertEqual([dispatch.range for dispatch in outcome.dispatches], [None, "step", "step"])
        self.assert_all_are_timed(outcome)
