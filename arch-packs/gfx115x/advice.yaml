# What RDNA 3.5's counters cannot show.
data_checks:
  cache-counts-disagree/gl0:
    when: vl1d.requests == 0 and vmem.instructions > 0
    title: The GL0 counted no request, though the kernel used memory
    detail: >-
      Only one GL0 (TCP) counter works in a pass, and the others read 0. rocprof-compute puts four in each, so do not
      believe its zeros in panel 9, or the GL0's bandwidth and load.
    advice: Profile again with rpc, which gives each of them a pass.
    evidence: [vl1d.requests, vmem.instructions]
    blocks: [9]

verdicts:
  bound-by-bandwidth/hbm:
    title: "Bound by bandwidth: DRAM at {load.hbm}% of its peak"
    detail: Benchmarks reach about 80% of the peak. Beyond that, only moving fewer bytes makes the kernel faster.
    blocks: [3, 14]
  bound-by-latency:
    detail: >-
      More wavefronts, or more independent loads in each, would fill the time that it spends waiting. No counter shows
      the matrix cores, so a kernel that WMMA instructions bound also ends up here.

causes:
  gl1.hit_rate: {slower_on: decrease}
