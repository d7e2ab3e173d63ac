# Known cards, for recordings that do not describe the memory. A data rate in Mbit/s is 16 times the clock.
fact_rules:
  - fact: memory_bus_width
    when: $cu_per_gpu >= 56
    value: 256
    why: The cards with 56 or 64 compute units have the whole bus.
  - {fact: memory_bus_width, where: {gpu_model: "9070.GRE$"}, value: 192, why: &card This is how the card is specified.}
  - {fact: memory_bus_width, where: {gpu_model: "9060(.XT)?$"}, value: 128, why: *card}
  - {fact: max_mclk, where: {gpu_model: "(9070(.XT)?|9060.XT|R9700)$"}, value: 20000 / 16, why: *card}
  - {fact: max_mclk, where: {gpu_model: "(9070.GRE|9060)$"}, value: 18000 / 16, why: *card}
  - {fact: l2_banks, value: $memory_bus_width / 8, repair: true, why: The GL2 has a channel for each 8 bits of GDDR6.}
  - {fact: total_l2_chan, value: $l2_banks, repair: true, why: There is one GL2.}
