# What rocprof and rocprofv3 derive from counters. Formulas fall back on these where a recording has nothing else.
counters:
  recorded_only:
    [FETCH_SIZE, FetchSize, WRITE_SIZE, WriteSize, L2CacheHit, LDSBankConflict, MeanOccupancyPerCU, MfmaFlopsBF16,
     MfmaFlopsF16, MfmaFlopsF32, MfmaFlopsF64, MfmaUtil, OccupancyPercent, SALUBusy, SALUInsts, SFetchInsts, VALUBusy,
     VALUUtilization, Wavefronts]
