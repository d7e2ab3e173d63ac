"""Writes the files in /sys and /dev by which the driver would describe a machine with the given GPUs."""

import os
from dataclasses import dataclass, replace
from pathlib import Path

Properties = dict[str, int | str]

GIB = 2**30
AMD_VENDOR_ID = 0x1002
FIRST_GPU_ID = 1001
FIRST_RENDER_MINOR = 128
FIRST_SIMD_ID = 0x80001000
SIMDS_PER_CU = 4
SYSTEM_HEAP, PUBLIC_FRAME_BUFFER_HEAP = 0, 1
DATA_CACHE, INSTRUCTION_CACHE = 0b1001, 0b1010
PCIE_LINK = 2
# Watch points, the type of the doorbells and the like, as an Instinct GPU reports them.
CAPABILITIES = 0xA280


@dataclass(frozen=True)
class Model:
    architecture: str
    product: str
    target: int
    device_id: int
    compute_units: int
    shader_engines: int
    cus_per_engine: int
    shader_mhz: int
    memory_mhz: int
    memory_gib: int
    xccs: int = 1
    channels_per_xcc: int = 32
    waves_per_simd: int = 8
    lds_kib: int = 64
    l1_kib: int = 16
    l2_kib: int = 8192
    l3_kib: int = 0
    memory_bus_bits: int = 4096
    partition: str | None = None


MI100 = Model(
    "gfx908", "MI100", target=90008, device_id=0x738C, compute_units=120, shader_engines=8, cus_per_engine=16,
    shader_mhz=1502, memory_mhz=1200, memory_gib=32, waves_per_simd=10,
)  # fmt: skip
MI210 = Model(
    "gfx90a", "MI210", target=90010, device_id=0x740F, compute_units=104, shader_engines=8, cus_per_engine=14,
    shader_mhz=1700, memory_mhz=1600, memory_gib=64,
)  # fmt: skip
MI300X = Model(
    "gfx942", "MI300X", target=90402, device_id=0x74A1, compute_units=304, shader_engines=32, cus_per_engine=10,
    shader_mhz=2100, memory_mhz=1300, memory_gib=192, xccs=8, channels_per_xcc=16, l1_kib=32, l2_kib=4096,
    l3_kib=262144, memory_bus_bits=8192, partition="SPX",
)  # fmt: skip
MI350X = replace(
    MI300X, architecture="gfx950", product="MI350X", target=90500, device_id=0x75A0, compute_units=256,
    cus_per_engine=9, shader_mhz=2200, memory_mhz=2000, memory_gib=288, lds_kib=160,
)  # fmt: skip
MI300X_CPX = replace(MI300X, compute_units=38, shader_engines=4, xccs=1, memory_gib=24, partition="CPX")

MODELS = {"gfx908": MI100, "gfx90a": MI210, "gfx942": MI300X, "gfx950": MI350X, "gfx942-cpx": MI300X_CPX}

# The driver gives every node all of these, and the SDK insists on them.
NODE_PROPERTIES = """
    cpu_cores_count simd_count mem_banks_count caches_count io_links_count p2p_links_count cpu_core_id_base simd_id_base
    max_waves_per_simd lds_size_in_kb gds_size_in_kb num_gws wave_front_size array_count simd_arrays_per_engine
    cu_per_simd_array simd_per_cu max_slots_scratch_cu gfx_target_version vendor_id device_id location_id domain
    drm_render_minor hive_id num_sdma_engines num_sdma_xgmi_engines num_sdma_queues_per_engine num_cp_queues
    max_engine_clk_ccompute
""".split()


def write(path: Path, text: object) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(str(text))


def write_properties(path: Path, properties: Properties) -> None:
    write(path, "".join(f"{name} {value}\n" for name, value in properties.items()))


def write_node(folder: Path, gpu_id: int, properties: Properties, parts: dict[str, list[Properties]]) -> None:
    write(folder / "gpu_id", f"{gpu_id}\n")
    write(folder / "name", "ip discovery\n" if gpu_id else "\n")
    counts = {f"{kind}_count": len(members) for kind, members in parts.items()}
    write_properties(folder / "properties", {**dict.fromkeys(NODE_PROPERTIES, 0), **properties, **counts})
    for kind, members in parts.items():
        for index, member in enumerate(members):
            write_properties(folder / kind / str(index) / "properties", member)


def memory_bank(heap: int, gib: int, bus_bits: int, mhz: int) -> Properties:
    return {"heap_type": heap, "size_in_bytes": gib * GIB, "flags": 0, "width": bus_bits, "mem_clk_max": mhz}


def link(from_node: int, to_node: int) -> Properties:
    return {
        "type": PCIE_LINK,
        "version_major": 0,
        "version_minor": 0,
        "node_from": from_node,
        "node_to": to_node,
        "weight": 20,
        "min_latency": 0,
        "max_latency": 0,
        "min_bandwidth": 312,
        "max_bandwidth": 64000,
        "recommended_transfer_size": 0,
        "flags": 1,
    }


def cache(level: int, kib: int, kind: int) -> Properties:
    return {
        "processor_id_low": FIRST_SIMD_ID,
        "level": level,
        "size": kib,
        "cache_line_size": 128,
        "cache_lines_per_tag": 0,
        "association": 0,
        "latency": 0,
        "type": kind,
        "sibling_map": "1,0,0,0",
    }


def caches(model: Model) -> list[Properties]:
    data_kib = {1: model.l1_kib, 2: model.l2_kib, 3: model.l3_kib}
    return [cache(level, kib, DATA_CACHE) for level, kib in data_kib.items() if kib] + [cache(1, 64, INSTRUCTION_CACHE)]


def gpu_properties(model: Model, index: int) -> Properties:
    return {
        "gfx_target_version": model.target,
        "vendor_id": AMD_VENDOR_ID,
        "device_id": model.device_id,
        "unique_id": FIRST_GPU_ID + index,
        "location_id": (index + 1) << 8,
        "drm_render_minor": FIRST_RENDER_MINOR + index,
        "num_xcc": model.xccs,
        "array_count": model.shader_engines,
        "simd_arrays_per_engine": 1,
        "cu_per_simd_array": model.cus_per_engine,
        "simd_per_cu": SIMDS_PER_CU,
        "simd_count": model.compute_units * SIMDS_PER_CU,
        "simd_id_base": FIRST_SIMD_ID,
        "max_waves_per_simd": model.waves_per_simd,
        "wave_front_size": 64,
        "lds_size_in_kb": model.lds_kib,
        "max_slots_scratch_cu": 32,
        "max_engine_clk_fcompute": model.shader_mhz,
        "num_cp_queues": 24,
        "num_sdma_engines": 2,
        "num_sdma_queues_per_engine": 8,
        "local_mem_size": 0,
        "capability": CAPABILITIES,
        "debug_prop": 0,
        "fw_version": 177,
        "sdma_fw_version": 24,
    }


def write_render_node(root: Path, model: Model, index: int) -> None:
    name = f"renderD{FIRST_RENDER_MINOR + index}"
    # By the end of this name, rpc labels the data as simulated.
    write(root / "dev/dri" / name, f"AMD Instinct {model.product} (simulated)")
    device = root / "sys/class/drm" / name / "device"
    write(device / "power_dpm_force_performance_level", "auto\n")
    if model.partition:
        write(device / "current_compute_partition", f"{model.partition}\n")
        write(device / "current_memory_partition", "NPS1\n")


def write_machine(root: Path, gpus: list[Model]) -> None:
    write(root / "dev/kfd", "")
    topology = root / "sys/devices/virtual/kfd/kfd/topology"
    write(topology / "generation_id", "1\n")
    write_properties(topology / "system_properties", {"platform_oem": 0, "platform_id": 0, "platform_rev": 0})
    (root / "sys/class").mkdir()
    (root / "sys/class/kfd").symlink_to("../devices/virtual/kfd")

    cpu: Properties = {"cpu_cores_count": os.cpu_count() or 1, "max_engine_clk_ccompute": 2400}
    host_memory = memory_bank(SYSTEM_HEAP, gib=16, bus_bits=64, mhz=4800)
    links = [link(0, index + 1) for index in range(len(gpus))]
    write_node(topology / "nodes/0", 0, cpu, {"mem_banks": [host_memory], "io_links": links})

    for index, model in enumerate(gpus):
        node = index + 1
        memory = memory_bank(PUBLIC_FRAME_BUFFER_HEAP, model.memory_gib, model.memory_bus_bits, model.memory_mhz)
        parts = {"mem_banks": [memory], "io_links": [link(node, 0)], "caches": caches(model)}
        write_node(topology / f"nodes/{node}", FIRST_GPU_ID + index, gpu_properties(model, index), parts)
        write_render_node(root, model, index)
