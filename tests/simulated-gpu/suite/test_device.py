"""The simulated GPU beneath ROCm alone. If these fail, the fault is not rpc's."""

from machine import MODELS

from suite.case import Case


class Device(Case):
    def test_hsa_runs_kernels_on_every_architecture(self) -> None:
        for model in MODELS:
            with self.subTest(model):
                outcome = self.simulate("steps gemm:1,grid=256 saxpy:1,gpu=1,grid=512", gpus=f"{model} {model}")
                self.assertEqual([kernel.waves for kernel in outcome.journal.kernels()], [4, 8])

    def test_the_runtimes_own_kernels_copy_and_fill_memory(self) -> None:
        outcome = self.simulate("steps transfer=1 transfer=4099 transfer=5000001")
        self.assertEqual(outcome.journal.kernels(), [])

    def test_the_runtime_copies_between_the_host_and_gpus(self) -> None:
        outcome = self.simulate("steps send=host,0,1000 send=0,1,2000 send=1,host,3000", gpus="gfx942 gfx942")
        self.assertEqual([copy.bytes for copy in outcome.journal.copies], [1000, 2000, 3000])

    def test_hip_runs_kernels(self) -> None:
        outcome = self.simulate("hipsteps 2 3", gpus="gfx90a")
        self.assertEqual([kernel.waves for kernel in outcome.journal.kernels()], [1024] * 12)
