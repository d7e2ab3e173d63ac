# RDNA 3.5's own counters. The SDK's definitions have had them all since June 2026.
counters:
  blocks:
    CPC:
      counters: [CPC_GUS_READ_REQUEST_SENT, CPC_GUS_WRITE_REQUEST_SENT]
    GCEA:
      slots: 2
      counters:
        [GCEA_ALWAYS_COUNT, GCEA_PRB_REQ, GCEA_RDRAM_CHAINED_REQ_PER_CLIGRP, GCEA_RDRAM_NUM_BANKS_VLD,
         GCEA_RDRAM_REQ_PER_CLIGRP, GCEA_RDRAM_SIZE_REQ, GCEA_RRET_VLD, GCEA_SARB_BUSY, GCEA_SARB_DRAM_REQ_PER_VC,
         GCEA_SARB_REQ_PER_VC, GCEA_SARB_STALLED, GCEA_SARB_STARVING, GCEA_WDRAM_CHAINED_REQ_PER_CLIGRP,
         GCEA_WDRAM_NUM_BANKS_VLD, GCEA_WDRAM_REQ_PER_CLIGRP, GCEA_WDRAM_SIZE_REQ, GCEA_WRET_VLD]
    GL1C:
      counters: [GL1C_GL2_REQ_WRITE_32B, GL1C_GL2_REQ_WRITE_64B, GL1C_REQ_MISS, GL1C_STALL_GL2_GL1, GL1C_STALL_LFIFO_FULL]
    GL2C:
      counters: [GL2C_COMPRESSED_READ_96_REQ]
    SQ:
      counters: [SQ_INSTS_TEX]
    # It has four slots, but on a real gfx1151 only one counter of a pass counts, and the others read 0.
    TCP: {slots: 1}
