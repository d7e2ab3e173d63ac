"""Writes a synthetic trace of PyTorch's profiler, of about a given size. Its values are invented."""

import json
from collections.abc import Iterator
from pathlib import Path

LAYERS = 200
LAYER_US = 50
KERNEL_US = 40
HOST = {"pid": 4321, "tid": 4321}
GPU = {"pid": 2, "tid": 0}
HEAD = {"schemaVersion": 1, "deviceProperties": [{"id": 2, "name": "simulated", "computeMajor": 9, "computeMinor": 4}]}


def span(category: str, name: str, place: dict[str, int], times: tuple[int, int], **arguments: object) -> str:
    """An event whose times count from the start of its step."""
    named = {key.replace("_", " "): value for key, value in arguments.items()}
    event = {"ph": "X", "cat": category, "name": name, **place, "ts": f"@{times[0]}", "dur": times[1], "args": named}
    return json.dumps(event)


def events_of_a_step() -> Iterator[str]:
    """`@N` stands for a time and `#N` for an id, both relative to the step."""
    for layer in range(LAYERS):
        at, own, width = layer * LAYER_US, f"#{layer}", 256 * (1 + layer % 8)
        shapes = {"Input_Dims": [[512, width], [width, 1024]], "Input_type": ["c10::BFloat16"] * 2}
        launch = {"External_id": own, "correlation": own, "grid": [width, 1, 1], "block": [256, 1, 1]}
        yield span("python_function", f"model.py({layer}): forward", HOST, (at + 1, 30), Python_id=own)
        yield span("cpu_op", "aten::mm", HOST, (at + 2, 20), External_id=own, **shapes)
        yield span("cuda_runtime", "hipLaunchKernel", HOST, (at + 5, 5), **launch)
        yield span("kernel", f"Cijk_Ailk_Bljk_MT{width}x64", GPU, (at + 12, KERNEL_US), device=2, stream=0, **launch)
        for phase, place, time in ("s", HOST, at + 5), ("f", GPU, at + 12):
            yield json.dumps({"ph": phase, "id": own, **place, "ts": f"@{time}", "cat": "ac2g", "name": "ac2g"})


def write(path: Path, size: int) -> int:
    """All on one line. Returns the number of kernels."""
    step_us, steps = LAYERS * LAYER_US, 0
    marker = span("user_annotation", "ProfilerStep#STEP", HOST, (0, step_us))
    text = ", ".join([marker, *events_of_a_step()]).replace('"#', '"@#')
    first, *rest = text.split('"@')
    parted = [part.partition('"') for part in rest]
    holes = [(hole.startswith("#"), int(hole.lstrip("#")), after) for hole, _, after in parted]
    with path.open("w") as file:
        file.write(json.dumps(HEAD).removesuffix("}") + ', "traceEvents": [')
        while file.tell() < size:
            clock, ids = 4_203_669_600_000 + steps * step_us, 1 + steps * LAYERS
            file.write((", " if steps else "") + first.replace("STEP", str(steps)))
            file.write("".join(f"{ids + n}{t}" if is_id else f"{clock + n}.125{t}" for is_id, n, t in holes))
            steps += 1
        file.write("]}")
    return steps * LAYERS
