# The kernels of `rpc analyze --example`. Each is held back by something different.
host: {steps: 5, prepare_ns: 30000, copy_ns: 40000, launch_ns: 5000}
kernels:
  # 256 MiB in and out, contiguous: memory bandwidth.
  - name: stream_copy(float const*, float*, unsigned long)
    launches: 6
    shape: {grid_size: 67108864, workgroup_size: 256, arch_vgprs: 4, accum_vgprs: 4, sgprs: 16}
    parameters: {loads: 1, stores: 1, efficiency: 0.78}

  # 4096 x 4096 x 4096 in half precision, in tiles of 128 x 128: the matrix cores.
  - name: void matrix_multiply<__half, 128, 128>(__half const*, __half const*, __half*, int)
    launches: 8
    shape: {grid_size: 262144, workgroup_size: 256, lds_bytes: 32768, arch_vgprs: 128, accum_vgprs: 128, sgprs: 64}
    parameters:
      mfma_f16: 4096
      loads: 512
      stores: 8
      bytes_per_lane: 16
      loads_in_flight: 8
      l1_reuse: 0.3
      l2_reuse: 0.85
      lds_instructions: 1536
      lds_bytes_per_lane: 16
      valu_int: 600
      salu: 900
      branches: 128
      efficiency: 0.52

  # Every lane reads 4 bytes of a line of its own, so 97% of what is fetched is wasted.
  - name: strided_gather(float const*, float*, int)
    launches: 4
    shape: {grid_size: 4194304, workgroup_size: 256, arch_vgprs: 8, sgprs: 16}
    parameters:
      loads: 1
      stores: 1
      lines_per_load: 64
      channel_skew: 3
      tlb_miss: 0.04
      valu_int: 12
      efficiency: 0.6

  # Sums the columns of an unpadded 32 x 32 tile, so that all lanes of a read use one bank.
  - name: tile_column_sum(float const*, float*, int)
    launches: 4
    shape: {grid_size: 2097152, workgroup_size: 1024, lds_bytes: 4096, arch_vgprs: 16, sgprs: 32}
    parameters:
      loads: 1
      stores: 1
      lds_instructions: 33
      lds_conflicts: 30
      valu_fma_f32: 32
      valu_int: 14
      efficiency: 0.9

  # Four workgroups for 304 compute units.
  - name: update_boundary(double*, int)
    launches: 24
    shape: {grid_size: 1024, workgroup_size: 256, arch_vgprs: 24, sgprs: 32}
    parameters: {loads: 24, stores: 1, bytes_per_lane: 8, l2_reuse: 0.5, valu_fma_f64: 96, valu_int: 40, branches: 24}
