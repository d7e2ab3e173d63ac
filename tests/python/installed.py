"""Uses the installed wheel on real recordings. The expected values are sums over the files' own rows."""

import math
import sys
import warnings
from pathlib import Path

import rpc_profiler

FIELD = Path(sys.argv[1])

with warnings.catch_warnings(record=True) as said:
    warnings.simplefilter("always")
    gemms = rpc_profiler.open(FIELD / "gemm-bf16-mi325x")
    rates = gemms.query(["kernel.duration", "mfma.bf16_rate"], limit=3)
    assert any("num_xcd" in str(warning.message) for warning in said), "the repair is not passed on"
warnings.simplefilter("ignore", rpc_profiler.DataWarning)

assert list(rates.columns) == ["kernel", "count", "kernel.duration", "mfma.bf16_rate"] and len(rates) == 3
assert math.isclose(rates["mfma.bf16_rate"][0], 2 * 8192**3 / (41_582_645 / 12), rel_tol=1e-3)
assert gemms.kernels()["sum_ns"][0] == 41_582_645
assert gemms.dispatches(kernel=0)["kernel.duration"].sum() == 41_582_645
assert len(gemms.dispatches(kernel=0, skip_launches=2)) == 10
assert "advice" in set(gemms.findings()["kind"])

training = rpc_profiler.open(FIELD / "v3-json-training-gfx950", "polars")
assert training.query(group_by="family")["count"].sum() == 43_915
steps = training.steps()
assert type(steps).__module__.startswith("polars") and 38e6 < steps["total"].median() < 41e6, steps

try:
    gemms.query("l2.hit_rat")
except rpc_profiler.Error as error:
    assert "l2.hit_rate" in str(error), error
else:
    raise AssertionError("a wrong name was accepted")
