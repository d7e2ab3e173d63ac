#!/usr/bin/env python3
"""Runs a command on simulated GPUs, beneath the ROCm that REAL_ROCM names. `steps` and `hipsteps` are on its PATH."""

import argparse
import functools
import hashlib
import os
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

from machine import MODELS, write_machine

SOURCES = Path(__file__).resolve().parent


def real_rocm() -> Path:
    if not os.environ.get("REAL_ROCM"):
        sys.exit("Set REAL_ROCM to an installation of ROCm, such as /opt/rocm.")
    return Path(os.environ["REAL_ROCM"]).resolve()


@functools.cache
def build() -> Path:
    """Builds the device and the programs. Each ROCm has a folder of its own, since the programs are linked to it."""
    folder = SOURCES.parents[1] / "target/simulated-gpu" / hashlib.sha256(bytes(real_rocm())).hexdigest()[:8]
    subprocess.run(["make", "--silent", "-C", SOURCES, f"BUILD={folder}", f"ROCM={real_rocm()}"], check=True)
    return folder


def simulated_environment(folder: Path, gpus: list[str]) -> dict[str, str]:
    """Describes the machine in the empty folder, and returns the environment of a process that runs on it."""
    write_machine(folder, [MODELS[name] for name in gpus])
    preloaded = [str(build() / "libsimulated-gpu.so"), *os.environ.get("LD_PRELOAD", "").split()]
    return {
        **os.environ,
        "SIMULATED_GPU_MACHINE": str(folder.resolve()),
        "LD_PRELOAD": " ".join(preloaded),
        "ROCM_PATH": str(real_rocm()),
        "PATH": f"{build()}:{os.environ['PATH']}",
    }


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--gpu", action="append", choices=MODELS, help="once for each GPU; one gfx942 by default")
    parser.add_argument("command", nargs="+")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="simulated-gpu-") as folder:
        environment = simulated_environment(Path(folder), arguments.gpu or ["gfx942"])
        process = subprocess.Popen(arguments.command, env=environment)
        # Ctrl-C reaches the command too, which needs the machine until it has ended.
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        code = process.wait()
    return code if code >= 0 else 128 - code


if __name__ == "__main__":
    sys.exit(main())
