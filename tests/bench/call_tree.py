"""Times the call tree of a generated training trace, beside Python's csv module merely reading the same files."""

import argparse
import csv
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from cost import measure, typical

MAIN, AUTOGRAD = 100, 101
LAYERS = 24
# Each module's operator, kernel and nanoseconds.
MODULES = [
    ("LayerNorm", "native_layer_norm", "layer_norm_kernel", 9_000),
    ("Attention", "scaled_dot_product_attention", "attention_kernel", 110_000),
    ("Linear", "addmm", "gemm_kernel", 80_000),
    ("GELU", "gelu", "elementwise_kernel", 12_000),
]


class Trace:
    def __init__(self, markers: TextIO, kernels: TextIO) -> None:
        self.markers, self.kernels = markers, kernels
        self.ranges = self.dispatches = 0
        self.now = self.gpu_free = 10**12 + 1
        markers.write("Domain,Function,Process_Id,Thread_Id,Correlation_Id,Start_Timestamp,End_Timestamp\n")
        kernels.write("Kind,Agent_Id,Dispatch_Id,Kernel_Name,Correlation_Id,Start_Timestamp,End_Timestamp\n")

    @contextmanager
    def call(self, name: str, place: str = "n/a", thread: int = MAIN) -> Iterator[None]:
        """Every text differs, as PyTorch's sequence numbers make them."""
        self.ranges += 1
        number, start = self.ranges, self.now
        self.now += 1_001
        yield
        self.now += 1_001
        launcher = MAIN if thread == AUTOGRAD else "n/a"
        fields = f"seqNr={number}|tid=1|ftid=0|ltid={launcher}|scope=FUNCTION|args=(float32[64x1024], float32[1024])"
        text = f"{name}:{place}|{fields}|torch"
        self.markers.write(f'MARKER_CORE_RANGE_API,"{text}",{MAIN},{thread},{number},{start},{self.now}\n')

    def launch(self, kernel: str, nanoseconds: int, correlation: int) -> None:
        self.dispatches += 1
        start = max(self.now, self.gpu_free)
        self.gpu_free = start + nanoseconds
        self.kernels.write(f"KERNEL_DISPATCH,2,{self.dispatches},{kernel},{correlation},{start},{self.gpu_free}\n")

    def operator(self, name: str, kernel: str, nanoseconds: int, thread: int = MAIN) -> None:
        with self.call(f"aten::{name}", thread=thread):
            self.launch(kernel, nanoseconds, self.ranges)
            with self.call("aten::empty", thread=thread):
                pass

    def step(self) -> None:
        with self.call("nn.Module.Model.forward", "train.py:40"):
            for _ in range(LAYERS):
                with self.call("nn.Module.Block.forward", "model.py:61"):
                    for line, (module, name, kernel, nanoseconds) in enumerate(MODULES, 30):
                        with self.call(f"nn.Module.{module}.forward", f"model.py:{line}"):
                            self.operator(name, kernel, nanoseconds)
        with self.call("torch.Tensor.backward", "train.py:42"):
            for module, name, kernel, nanoseconds in MODULES * LAYERS:
                with self.call(f"autograd::engine::evaluate_function: {module}Backward0", thread=AUTOGRAD):
                    self.operator(f"{name}_backward", f"{kernel}_backward", 2 * nanoseconds, AUTOGRAD)
        self.launch("replayed_kernel", 900_000, 0)


def generate(folder: Path, ranges: int) -> None:
    with (
        (folder / "100_marker_api_trace.csv").open("w") as markers,
        (folder / "100_kernel_trace.csv").open("w") as kernels,
    ):
        trace = Trace(markers, kernels)
        while trace.ranges < ranges:
            trace.step()


def seconds_to_read(folder: Path) -> float:
    started = time.perf_counter()
    for path in folder.glob("*.csv"):
        with path.open(newline="") as file:
            sum(1 for _ in csv.reader(file))
    return time.perf_counter() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rpc", help="the release binary")
    parser.add_argument("--ranges", type=int, default=1_000_000)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        (trace := scratch / "trace").mkdir()
        generate(trace, args.ranges)
        reading = min(seconds_to_read(trace) for _ in range(3))
        print(f"Python's csv module reads the files in {reading:.2f} s.\n")
        print("| Flags | Cost | Over that |\n|---|---|---|")
        for flags in ["--list-torch-operators", "--torch-operator aten::addmm --summary", "--output-format html"]:
            command = [args.rpc, "analyze", "-p", str(trace), *flags.split()]
            command += ["--output-name", str(scratch / "report")] if "html" in flags else []
            cost = typical([measure(command, quiet=True) for _ in range(3)])
            print(f"| `{flags}` | {cost} | {cost.seconds / reading:.1f}× |", flush=True)


if __name__ == "__main__":
    main()
