# The machine facts of sysinfo.csv.
facts:
  workload_name: {title: Workload Name, kind: text}
  workload_path: {title: Workload Path, kind: text}
  command: {title: Command, kind: text}
  ip_blocks: {title: IP Blocks, kind: text}
  timestamp: {title: Timestamp, kind: text}
  version: {title: MachineSpecs Version, kind: text}
  hostname: {title: Hostname, kind: text}
  cpu_model: {title: CPU Model, kind: text}
  sbios: {title: SBIOS, kind: text}
  linux_distro: {title: Linux Distribution, kind: text}
  linux_kernel_version: {title: Linux Kernel Version, kind: text}
  amd_gpu_kernel_version: {title: AMD GPU Kernel Version, kind: text}
  cpu_memory: {title: CPU Memory, kind: count, unit: KiB}
  gpu_memory: {title: GPU Memory, kind: count, unit: KiB}
  rocm_version: {title: ROCm Version, kind: text}
  vbios: {title: VBIOS, kind: text}
  gpu_series: {title: GPU Series, kind: text}
  gpu_model: {title: GPU Model, kind: text}
  gpu_arch: {title: GPU Arch, kind: text}
  gpu_chip_id: {title: Chip ID, kind: text}
  gpu_l1: {title: GPU L1, kind: count, unit: KiB}
  gpu_l2: {title: GPU L2, kind: count, unit: KiB}
  cu_per_gpu: {title: CU per GPU, kind: count, example: 304}
  simd_per_cu: {title: SIMD per CU, kind: count, example: 4}
  se_per_gpu: {title: SE per GPU, kind: count, example: 32}
  sa_per_se: {title: SA per SE, kind: count, example: 1}
  wave_size: {title: Wave Size, kind: count, example: 64}
  workgroup_max_size: {title: Workgroup Max Size, kind: count, example: 1024}
  max_waves_per_cu: {title: Max Waves per CU, kind: count, example: 32}
  max_sclk: {title: Max SCLK, kind: frequency, unit: MHz, example: 2100}
  max_mclk: {title: Max MCLK, kind: frequency, unit: MHz, example: 1300}
  cur_sclk: {title: Cur SCLK, kind: frequency, unit: MHz}
  cur_mclk: {title: Cur MCLK, kind: frequency, unit: MHz}
  l2_banks: {title: L2 Banks, kind: count, example: 16}
  total_l2_chan: {title: Total L2 Channels, kind: count, example: 128}
  lds_banks_per_cu: {title: LDS Banks per CU, kind: count, example: 32}
  sqc_per_gpu: {title: SQC per GPU, kind: count, example: 160}
  pipes_per_gpu: {title: Pipes per GPU, kind: count, example: 4}
  num_memory_channels: {title: Memory Channels, kind: count, example: 128}
  compute_partition: {title: Compute Partition, kind: text}
  memory_partition: {title: Memory Partition, kind: text}
  num_xcd: {title: Num XCDs, kind: count, example: 8}
  counter_sets: {title: Multiplexed Counter Sets, kind: count, example: 1}
  memory_bus_width: {title: Memory Bus Width, kind: count, unit: bits, example: 256}
  power_level: {title: Power Level, kind: text}
