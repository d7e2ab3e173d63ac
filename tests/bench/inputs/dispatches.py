"""Writes synthetic long-form workloads and traces of any size. Their values are invented."""

import random
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

HERE = Path(__file__).parent
PASSES = [
    "SQ_WAVES SQ_WAVE_CYCLES SQ_BUSY_CU_CYCLES SQ_INSTS_VALU SQ_INSTS_SALU SQ_INSTS_LDS SQ_INSTS_VMEM GRBM_GUI_ACTIVE",
    "TCC_HIT_sum TCC_MISS_sum TCC_REQ_sum TCC_READ_sum TCP_TOTAL_CACHE_ACCESSES_sum TCP_TCC_READ_REQ_sum"
    " TCP_TCC_WRITE_REQ_sum SQ_ACTIVE_INST_VALU",
    "TCC_EA0_RDREQ_sum TCC_EA0_RDREQ_32B_sum TCC_EA0_WRREQ_sum TCC_EA0_WRREQ_64B_sum SQ_LDS_BANK_CONFLICT"
    " SQ_LDS_IDX_ACTIVE SQ_INSTS_VALU_FMA_F32 SQ_INSTS_VALU_FMA_F64",
]
SYSINFO = {
    "gpu_arch": "gfx942",
    "gpu_model": "MI300X",
    "cu_per_gpu": "304",
    "se_per_gpu": "32",
    "max_sclk": "2100",
    "max_mclk": "1300",
}
LONG_HEADER = (
    "GPU_ID,Dispatch_ID,Grid_Size,Workgroup_Size,LDS_Per_Workgroup,Scratch_Per_Workitem,Arch_VGPR,Accum_VGPR,SGPR,"
    "Kernel_Name,Start_Timestamp,End_Timestamp,Kernel_ID,Counter_Name,Counter_Value\n"
)
TRACE_HEADER = (
    "Kind,Agent_Id,Queue_Id,Stream_Id,Thread_Id,Dispatch_Id,Kernel_Id,Kernel_Name,Correlation_Id,Start_Timestamp,"
    "End_Timestamp,LDS_Block_Size,Scratch_Size,VGPR_Count,Accum_VGPR_Count,SGPR_Count,Workgroup_Size_X,"
    "Workgroup_Size_Y,Workgroup_Size_Z,Grid_Size_X,Grid_Size_Y,Grid_Size_Z\n"
)


def kernel_name(kernel: int) -> str:
    return f"void bench::step_{kernel}<float, 128>(float const*, float*, unsigned long)"


def grid_size(kernel: int) -> int:
    return 4096 << (kernel % 9)


def launches(count: int, kernels: int, seed: int = 0) -> Iterator[tuple[int, int, int, int]]:
    """Id, kernel, start and end. The order of kernels is the same for every seed; the times are not."""
    pick, jitter = random.Random(7).random, random.Random(seed).random
    clock = 342_331_487_558_371 + seed * 10**12
    for dispatch in range(1, count + 1):
        kernel = dispatch - 1 if dispatch <= kernels else int(kernels * pick() * pick())
        end = clock + 3000 + 50 * (kernel % 211) + int(2000 * jitter())
        yield dispatch, kernel, clock, end
        clock = end + 1500


def long_form(folder: Path, count: int, kernels: int) -> None:
    """A workload of 24 counters in 3 passes, appended in one file."""
    (folder / "sysinfo.csv").write_text(f"{','.join(SYSINFO)}\n{','.join(SYSINFO.values())}\n")
    draw = random.Random(3).randrange
    with (folder / "pmc_perf.csv").open("w") as file:
        file.write(LONG_HEADER)
        for number, counters in enumerate(PASSES):
            values = [["", *(f"{name},{draw(10**4, 10**7)}.0\n" for name in counters.split())] for _ in range(1009)]
            for dispatch, kernel, start, end in launches(count, kernels, number):
                launch = (
                    f'2,{dispatch},{grid_size(kernel)},256,0,0,32,0,48,"{kernel_name(kernel)}",{start},{end},{kernel},'
                )
                file.write(launch.join(values[dispatch % len(values)]))


def trace_csv(folder: Path, count: int, kernels: int) -> None:
    """A kernel trace with the columns of ROCm 7."""
    with (folder / "1234_kernel_trace.csv").open("w") as file:
        file.write(TRACE_HEADER)
        file.writelines(
            f'"KERNEL_DISPATCH","Agent 2",1,0,1234,{dispatch},{kernel},"{kernel_name(kernel)}",{dispatch},'
            f"{start},{end},0,0,32,0,48,256,1,1,{grid_size(kernel)},1,1\n"
            for dispatch, kernel, start, end in launches(count, kernels)
        )


def trace_rocpd(folder: Path, count: int, kernels: int) -> None:
    """The dispatches of `trace_csv` as a rocpd database."""
    with closing(sqlite3.connect(folder / "1234_results.db")) as database, database:
        database.executescript((HERE / "rocpd_tables.sql").read_text())
        symbols = ((kernel, kernel_name(kernel)) for kernel in range(kernels))
        database.executemany("INSERT INTO rocpd_info_kernel_symbol_0 (id, display_name) VALUES (?, ?)", symbols)
        rows = ((*launch, grid_size(launch[1])) for launch in launches(count, kernels))
        database.executemany((HERE / "rocpd_dispatch.sql").read_text(), rows)
