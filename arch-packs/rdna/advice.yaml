# The shared rules in the words of a GPU without HBM.
metrics:
  load.hbm:
    title: DRAM Load
    about: Traffic between the GL2 and the fabric, as a share of the DRAM's peak bandwidth.
  vmem.fabric_bytes_per_load: {title: DRAM Bytes per Load}

verdicts:
  bound-by-bandwidth/hbm:
    title: "Bound by bandwidth: traffic beyond the GL2 at {load.hbm}% of the DRAM's peak"
    detail: >-
      The DRAM gives about 80% of its peak, and data that stays in the Infinity Cache comes faster. Only moving fewer
      bytes, or keeping them there, makes the kernel faster.
  bound-by-latency: {blocks: [7]}

advice:
  low-l2-reuse:
    title: The GL2 serves only {l2.read_reuse}% of the reads, and the rest keep the DRAM {load.hbm}% busy
    advice: "Tile the loops, and order workgroups so that those that share data run together. Triton: GROUP_SIZE_M."
