host: {launch_ns: 5000, prepare_ns: 2000000}
kernels:
  - name: scale
    launches: 12
    shape: {grid_size: 1048576, workgroup_size: 256, arch_vgprs: 8}
    parameters: {loads: 1, stores: 1}
