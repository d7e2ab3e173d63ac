# Known cards, for recordings that do not describe the memory. A data rate in Mbit/s is 16 times the clock.
fact_rules:
  - {fact: memory_bus_width, value: 256, why: Every card with this chip has a bus of 256 bits.}
  - {fact: max_mclk, where: {gpu_model: "(6800(.XT)?|6900.XT|V620)$"}, value: 16000 / 16, why: &card This is how the card is specified.}
  - {fact: max_mclk, where: {gpu_model: "6950.XT$"}, value: 18000 / 16, why: *card}
  - {fact: l2_banks, value: $memory_bus_width / 16, why: The GL2 has a channel for each 16 bits of GDDR6.}
  - {fact: total_l2_chan, value: $l2_banks, why: There is one GL2.}
