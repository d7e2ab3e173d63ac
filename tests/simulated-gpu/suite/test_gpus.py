"""Machines with several GPUs."""

from suite.case import ONE_PASS, Case
from suite.profiling import Outcome

NOTHING_RECORDED = 2


def waves_by_gpu(outcome: Outcome) -> list[tuple[int, float]]:
    return [(dispatch.gpu, dispatch.values["SQ_WAVES", None]) for dispatch in outcome.counted]


class SeveralGpus(Case):
    def test_each_gpus_launches_have_its_own_counts(self) -> None:
        steps = "gemm:20,threads=1,background,every=1,gpu=2,grid=768 gemm:20,grid=256 gemm:20,gpu=1,grid=512 sleep=500"
        outcome = self.profile(f"{ONE_PASS} -- steps {steps}", gpus="gfx942 gfx942 gfx942")
        self.assertEqual(len(outcome.counted), len(outcome.journal.kernels()))
        self.assertEqual(set(waves_by_gpu(outcome)), {(0, 4), (1, 8), (2, 12)})

    def test_gpus_whose_first_launches_coincide_are_all_counted(self) -> None:
        # Without rpc's lock around aqlprofile's set-up, about one run in four loses a GPU's counts.
        for _ in range(10):
            steps = "gemm:1,threads=1,background,gpu=2 gemm:1"
            outcome = self.profile(f"{ONE_PASS} -- steps {steps}", gpus="gfx942 gfx942 gfx942")
            self.assertCountEqual(waves_by_gpu(outcome), [(0, 1024), (2, 1024)], outcome.output)

    def test_a_gpu_of_another_architecture_is_only_timed(self) -> None:
        outcome = self.profile(f"{ONE_PASS} --arch gfx942 -- steps gemm:1 gemm:1,gpu=1", gpus="gfx90a gfx942")
        self.assertEqual(waves_by_gpu(outcome), [(1, 1024)])
        self.assert_all_are_timed(outcome)

    def test_a_hidden_gpu_is_passed_over(self) -> None:
        outcome = self.profile(f"{ONE_PASS} -- steps gemm:1", gpus="gfx90a gfx942", ROCR_VISIBLE_DEVICES="1")
        self.assertEqual(outcome.plan["architecture"], "gfx942")
        self.assertEqual(waves_by_gpu(outcome), [(1, 1024)])

    def test_a_cpx_partition_is_counted(self) -> None:
        outcome = self.profile(f"{ONE_PASS} -- steps gemm:1", gpus="gfx942-cpx")
        self.assertEqual(waves_by_gpu(outcome), [(0, 1024)])

    def check_right_counts_or_warning(self, flags: str) -> None:
        # aqlprofile may give the second GPU the commands that it built for the first, which read one XCC of eight.
        arguments = f"{ONE_PASS} {flags} -- steps gemm:1 gemm:1,gpu=1"
        outcome = self.profile(arguments, gpus="gfx942-cpx gfx942", exit_codes=[0, NOTHING_RECORDED])
        self.assertLessEqual(set(waves_by_gpu(outcome)), {(0, 1024), (1, 1024)})
        if (1, 1024) not in waves_by_gpu(outcome):
            self.assertRegex("\n".join(outcome.warnings), "XCC|GPU 1", outcome.output)

    def test_a_whole_gpu_behind_a_cpx_partition_has_right_counts_or_a_warning(self) -> None:
        self.check_right_counts_or_warning("")

    def test_a_chosen_gpu_behind_a_cpx_partition_has_right_counts_or_a_warning(self) -> None:
        self.check_right_counts_or_warning("--device 1")
