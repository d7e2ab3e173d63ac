"""ROCTX's ranges and pauses."""

import shutil
import subprocess
import sys
from collections import Counter

from simulate import SOURCES

from suite.case import ONE_PASS, Case
from suite.profiling import Outcome


def ranges_of(outcome: Outcome) -> list[tuple[str, str | None]]:
    return [(dispatch.kernel, dispatch.range) for dispatch in outcome.dispatches]


class Ranges(Case):
    def test_a_launch_has_the_innermost_range(self) -> None:
        steps = "copy:1 push=step gemm:1 push=layer saxpy:1 pop gemm:1 pop start=epoch copy:1 stop"
        outcome = self.profile(f"{ONE_PASS} -- steps {steps}")
        expected = [("copy", None), ("gemm", "step"), ("saxpy", "layer"), ("gemm", "step"), ("copy", "epoch")]
        self.assertEqual(ranges_of(outcome), expected)

    def test_only_the_chosen_range_is_recorded(self) -> None:
        steps = "loop=20 copy:1 push=step gemm:1 pop push=other saxpy:1 pop end"
        outcome = self.profile(f"{ONE_PASS} --range 'st*' -- steps {steps}")
        self.assertEqual(ranges_of(outcome), [("gemm", "step")] * 20)
        self.assertEqual(len(outcome.counted), 20)

    def test_a_pause_is_left_out(self) -> None:
        outcome = self.profile(f"{ONE_PASS} -- steps loop=20 gemm:1 pause saxpy:2 resume end")
        self.assertEqual(ranges_of(outcome), [("gemm", None)] * 20)
        self.assertEqual(len(outcome.counted), 20)

    def test_tracing_torch_leaves_the_application_its_own_cxx_library(self) -> None:
        # As with PyTorch from conda, the application brings a libstdc++, and needs that one.
        folder = self.new_folder()
        system_library = subprocess.check_output(["c++", "-print-file-name=libstdc++.so.6"], text=True).strip()
        own_library = shutil.copy(system_library, folder)
        flags = f"-shared -Wl,--no-as-needed,--disable-new-dtags,-rpath,{folder} -x c++ /dev/null".split()
        subprocess.run(["c++", *flags, "-o", folder / "extension.so"], check=True)

        application = f"{sys.executable} {SOURCES}/programs/load_extension.py {folder}/extension.so"
        outcome = self.profile(f"--trace-only --torch-trace -- {application} steps gemm:1")
        self.assertIn(f"C++ libraries: {own_library}\n", outcome.output)


class HostFarAhead(Case):
    """The GPU is slow, so HIP's queue fills. ROCr then shows the SDK a launch late, and often on another thread."""

    def profile_training(self, flags: str, application: str = "hipsteps 20 200") -> Outcome:
        outcome = self.profile(f"{ONE_PASS} {flags} -- {application}", "gfx90a", SIMULATED_GPU_NS_PER_WAVE="1000")
        self.assertEqual(len(outcome.journal.kernels()), 8000)
        self.assertEqual(len(outcome.counted), len(outcome.dispatches))
        # The application's only thread has its pid.
        self.assertEqual(sum(dispatch.thread != dispatch.pid for dispatch in outcome.dispatches), 0, "wrong threads")
        return outcome

    def test_every_launch_keeps_its_range_and_thread(self) -> None:
        outcome = self.profile_training("")
        self.assertEqual(Counter(ranges_of(outcome)), {("gemm", "forward"): 4000, ("saxpy", "backward"): 4000})

    def test_range_records_exactly_its_launches(self) -> None:
        outcome = self.profile_training("--range forward")
        self.assertEqual(Counter(ranges_of(outcome)), {("gemm", "forward"): 4000})

    def test_pauses_leave_out_exactly_their_launches(self) -> None:
        outcome = self.profile_training("", "hipsteps 20 200 pause")
        self.assertEqual(Counter(ranges_of(outcome)), {("gemm", "forward"): 4000})
