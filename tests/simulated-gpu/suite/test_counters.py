"""Whole plans of counters, from collection to analysis. `profile` itself compares each stored value."""

from collections import defaultdict
from statistics import mean
from typing import Any

from machine import MODELS

from suite.case import ONE_PASS, Case
from suite.counter_names import CounterNames
from suite.profiling import RPC, Outcome

# The second gemm is so large that counts pass 32 bits.
STEPS = "steps gemm:1 gemm:1,grid=268435456 saxpy:2,grid=1280"
KERNELS_BY_TIME = ["gemm", "saxpy"]


def planned_counters(outcome: Outcome) -> dict[str, set[str]]:
    return {run["name"]: {it["name"] for it in run["sets"][0]["counters"]} for run in outcome.plan["runs"]}


def rows_of(results: Any) -> list[Any]:
    return [row for table in results["tables"] for row in table["rows"]]


def average_of(results: Any, metric: str) -> Any:
    return next(row["values"]["avg"] for row in rows_of(results) if row.get("metric") == metric)


class Counters(Case):
    def given(self, outcome: Outcome, kernel: str) -> dict[str, list[list[int]]]:
        """For each counter, what the GPU gave for each launch of the kernel: a value for each instance."""
        names = CounterNames(outcome.workload)
        readings = defaultdict(list)
        for dispatch in outcome.counted:
            if dispatch.kernel == kernel:
                reading = self.run_of(outcome, dispatch).reading
                for counter in {counter for counter, _ in dispatch.values}:
                    readings[counter].append(sorted(reading[names.event_of(counter)]))
        return readings

    def assert_plan_is_collected(self, outcome: Outcome) -> None:
        planned = planned_counters(outcome)
        # ROCm 7.0 defines few of gfx908's counters.
        self.assertFalse(CounterNames(outcome.workload).defined_by_sdk & set(outcome.plan["unsupported_counters"]))
        self.assertEqual(len(outcome.counted), 4 * len(planned))
        for dispatch in outcome.counted:
            self.assertEqual({counter for counter, _ in dispatch.values}, planned[dispatch.run])

    def assert_analysis_is_given(self, outcome: Outcome, channels: int) -> None:
        kernels = outcome.analysis("--per-kernel", "-n", "per_kernel")["kernels"]
        self.assertEqual([kernel["count"] for kernel in kernels], [2, 2])
        for kernel, results in zip(KERNELS_BY_TIME, kernels, strict=True):
            given = self.given(outcome, kernel)
            for metric, counter in {"l2.hits": "TCC_HIT", "salu.instructions": "SQ_INSTS_SALU"}.items():
                self.assertEqual(average_of(results, metric), mean(map(sum, given[counter])), metric)

            if "TCC_ATOMIC" not in outcome.plan["unsupported_counters"]:
                shown = self.column_by_channel(results, "l2_channel.atomics")
                self.assertEqual(len(shown), channels)
                self.assertEqual(shown, [mean(launches) for launches in zip(*given["TCC_ATOMIC"], strict=True)])

    def column_by_channel(self, results: Any, metric: str) -> list[Any]:
        for table in results["tables"]:
            for column in table["columns"]:
                if column.get("metric") == metric:
                    return [row["values"][column["key"]] for row in table["rows"]]
        self.fail(f"no table has {metric}")

    def check_full_plan(self, architecture: str) -> None:
        outcome = self.profile(f"--no-roof -- {STEPS}", gpus=architecture)
        self.assert_plan_is_collected(outcome)
        model = MODELS[architecture]
        self.assert_analysis_is_given(outcome, channels=model.xccs * model.channels_per_xcc)

    def test_full_plan_of_gfx908(self) -> None:
        self.check_full_plan("gfx908")

    def test_full_plan_of_gfx90a(self) -> None:
        self.check_full_plan("gfx90a")

    def test_full_plan_of_gfx942(self) -> None:
        self.check_full_plan("gfx942")

    def test_full_plan_of_gfx950(self) -> None:
        self.check_full_plan("gfx950")

    def test_the_roofline_collects_its_counters(self) -> None:
        outcome = self.profile(f"--plugin roofline -- {STEPS}")
        self.assert_plan_is_collected(outcome)
        self.assertLessEqual({"SQ_INSTS_VALU_FMA_F32", "TCC_EA0_RDREQ"}, self.given(outcome, "gemm").keys())

    def test_counters_named_with_pmc_are_collected_and_shown(self) -> None:
        outcome = self.profile(f"--pmc SQ_WAVES GRBM_COUNT -- {STEPS}")
        self.assert_plan_is_collected(outcome)
        shown = {row["name"]: row["values"] for row in rows_of(outcome.analysis("--kernel-name", "gemm"))}
        for counter in ["SQ_WAVES", "GRBM_COUNT"]:
            self.assertEqual(shown[counter]["avg"], mean(map(sum, self.given(outcome, "gemm")[counter])))

    def test_a_trace_times_every_launch_and_reads_no_counter(self) -> None:
        outcome = self.profile("--trace-only -- steps gemm:50,threads=4 saxpy:5000")
        self.assert_all_are_timed(outcome)
        self.assertEqual(len(outcome.dispatches), 5200)
        self.assertFalse(any(kernel.reading for kernel in outcome.journal.kernels()))

    def test_copies_arrive_and_are_not_taken_for_launches(self) -> None:
        outcome = self.profile(f"{ONE_PASS} -- steps transfer=4099 gemm:2 transfer=1000001 gemm:1")
        self.assertEqual([dispatch.values["SQ_WAVES", None] for dispatch in outcome.dispatches], [1024] * 3)

    def test_the_doctor_finds_the_machine_ready(self) -> None:
        self.assertIn("MI300X (simulated)", self.simulate(f"{RPC} doctor").output)
