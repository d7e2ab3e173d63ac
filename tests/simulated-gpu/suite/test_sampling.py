"""PC sampling. device/samples.c says which samples a kernel leaves."""

import json

from suite.case import Case
from suite.profiling import Outcome
from suite.tables import Row

LANES = [64, 63, 62, 61, 60, 59, 58, 57]

# In samples, as in ROCm 7.0. ROCr can fail to empty a buffer in time, but it never loses the first.
SMALLEST_BUFFER = 512

# As the SDK numbers instruction types and stall reasons.
VALU, WAITCNT = 1, 3


def sample_offsets(outcome: Outcome, kernel: str) -> set[int]:
    return {sample["offset"] for it in outcome.dispatches if it.kernel == kernel for sample in it.samples}


def entry_offset(outcome: Outcome, kernel: str) -> int:
    (functions,) = json.loads((outcome.workload / "pc-sampling/listing.json").read_text())["functions"].values()
    (function,) = (function for function in functions if kernel in function["symbol"])
    return int(function["instructions"][0]["offset"])


class Sampling(Case):
    def sample(self, flags: str, gpus: str) -> list[list[Row]]:
        """The samples of each launch that lost none to a full buffer, in the order in which the GPU took them."""
        steps = "saxpy:5,sync gemm:300,threads=2"
        outcome = self.profile(f"--pc-sampling {flags} -- steps {steps}", gpus, SIMULATED_GPU_NS_PER_WAVE="2000")
        self.assertEqual(len(outcome.dispatches), 605)
        for kernel in ["gemm", "saxpy"]:
            self.assertEqual(sample_offsets(outcome, kernel), {entry_offset(outcome, kernel)})

        by_launch = [sorted(it.samples, key=lambda sample: -sample["lanes"]) for it in outcome.dispatches]
        for dispatch, samples in zip(outcome.dispatches, by_launch, strict=True):
            self.assertEqual([sample["lanes"] for sample in samples], LANES[: self.run_of(outcome, dispatch).samples])
        whole = [samples for samples in by_launch if len(samples) == len(LANES)]
        self.assertGreaterEqual(len(whole), SMALLEST_BUFFER // len(LANES))
        return whole

    def check_stochastic(self, gpus: str) -> None:
        for samples in self.sample("", gpus):
            snapshots = [sample["snapshot"] for sample in samples]
            self.assertEqual([snapshot["stall_reason"] for snapshot in snapshots], [None, WAITCNT] * 4)
            self.assertEqual({snapshot["instruction_type"] for snapshot in snapshots[::2]}, {VALU})

    def check_host_trap(self, flags: str, gpus: str) -> None:
        self.assertFalse(any(sample["snapshot"] for samples in self.sample(flags, gpus) for sample in samples))

    def test_stochastic_samples_of_gfx942(self) -> None:
        self.check_stochastic("gfx942")

    def test_stochastic_samples_of_gfx950(self) -> None:
        self.check_stochastic("gfx950")

    def test_host_trap_samples_of_gfx942(self) -> None:
        self.check_host_trap("--pc-sampling-method host_trap", "gfx942")

    def test_gfx90a_falls_back_on_host_trap_samples(self) -> None:
        self.check_host_trap("", "gfx90a")

    def test_only_the_chosen_kernels_samples_are_kept(self) -> None:
        outcome = self.profile("--pc-sampling -k saxpy -- steps gemm:2 saxpy:2")
        self.assertEqual([len(dispatch.samples) for dispatch in outcome.dispatches], [0, 0, 8, 8])
