"""Thread traces through the installation's rocprofv3. programs/decoder.cpp says how long an instruction takes."""

from simulate import build, real_rocm

from suite.case import Case
from suite.profiling import RPC, Outcome

ISSUE_CYCLES, WAIT_CYCLES = 4, 96
# The lines of kernels.hip that hold the body of gemm.
GEMM_LINES = {f"kernels.hip:{line}" for line in range(15, 19)}


def traced_waves(outcome: Outcome) -> list[int]:
    """For each kernel of each run."""
    return [kernel.traced_waves for kernel in outcome.journal.kernels()]


class ThreadTraces(Case):
    def trace(self, arguments: str, gpus: str = "gfx942") -> Outcome:
        return self.profile(f"--thread-trace --att-library-path {build()} -k gemm {arguments}", gpus)

    def assert_analysis_has_gemm(self, outcome: Outcome, waves: int) -> None:
        instructions = outcome.table("thread-trace.instructions", "--plugin", "thread-trace", "--max-stat-num", "99")
        self.assertLessEqual({"s_barrier", "s_endpgm"}, {row["name"] for row in instructions})
        self.assertEqual({row["source"] for row in instructions}, GEMM_LINES)
        for row in instructions:
            stall = WAIT_CYCLES if row["name"].startswith("s_waitcnt") else 0
            expected = (waves, waves * stall, waves * (stall + ISSUE_CYCLES))
            self.assertEqual((row["hits"], row["stall"], row["latency"]), expected, row["name"])

    def test_only_the_chosen_launch_is_traced(self) -> None:
        outcome = self.trace("--launch 2 -- steps saxpy:2 gemm:1 gemm:1,grid=131072 gemm:1")
        # Its 2048 waves go to 8 units on each of 32 engines, and one unit of 4 engines is traced.
        self.assertEqual(traced_waves(outcome), [0, 0, 0, 32, 0])
        self.assert_analysis_has_gemm(outcome, waves=32)
        self.assertEqual(outcome.warnings, [])

    def test_a_kernel_of_hip_is_traced(self) -> None:
        outcome = self.trace("-- hipsteps 1 2", gpus="gfx90a")
        # gfx90a has 8 engines for these 1024 waves.
        self.assertEqual(traced_waves(outcome), [64, 0, 0, 0])
        self.assert_analysis_has_gemm(outcome, waves=64)

    def test_a_grid_that_missed_the_traced_unit_is_caught_by_a_second_run(self) -> None:
        outcome = self.trace("-- steps gemm:1,grid=256")
        self.assertEqual(traced_waves(outcome), [0, 4])
        self.assert_analysis_has_gemm(outcome, waves=4)

    def test_a_launch_after_an_unload_is_caught_by_a_second_run(self) -> None:
        outcome = self.trace("--launch 3 -- steps gemm:2,grid=131072 unload gemm:1")
        # rocprofv3 knows it as launch 1, so it traces the true first one too.
        self.assertEqual(traced_waves(outcome), [0, 0, 0, 32, 0, 16])
        self.assert_analysis_has_gemm(outcome, waves=16)

    def test_a_full_buffer_is_noticed(self) -> None:
        outcome = self.trace("--att-buffer-size 1M -- steps gemm:1,grid=268435456")
        self.assertIn("runs again, tracing compute unit 1 of 1 shader engine", outcome.output)
        (warning,) = set(outcome.warnings)
        self.assertRegex(warning, r"filled its buffer of 1 MiB.* or pass a larger --att-buffer-size\.$")

    def test_the_gaps_around_a_traced_kernel_are_not_blamed_on_the_application(self) -> None:
        tables = self.trace("-- steps gemm:3").analysis()["tables"]
        self.assertEqual([table["id"] for table in tables if table["id"].startswith("timeline.")], [])

    def test_a_missing_decoder_is_explained_before_anything_runs(self) -> None:
        if list((real_rocm() / "lib").glob("librocprof-trace-decoder.so*")):
            self.skipTest("this ROCm has the decoder")
        outcome = self.simulate(f"{RPC} profile -d workload --thread-trace -k gemm -- steps gemm:1", exit_codes=[2])
        self.assertRegex(outcome.output, "needs the decoder librocprof-trace-decoder.so.* --att-library-path")
        self.assertEqual(outcome.journal.kernels(), [])
