# Known cards, for recordings that do not describe the memory. A data rate in Mbit/s is 16 times the clock.
fact_rules:
  - fact: memory_bus_width
    where: {gpu_model: "7900.XTX$|W7900|W7800.48GB$"}
    value: 384
    why: &card This is how the card is specified.
  - {fact: memory_bus_width, where: {gpu_model: "7900.XT$"}, value: 320, why: *card}
  - {fact: memory_bus_width, where: {gpu_model: "(7900.GRE|7800.XT|W7800|W7700)$"}, value: 256, why: *card}
  - {fact: memory_bus_width, where: {gpu_model: "7700.XT$"}, value: 192, why: *card}
  - {fact: max_mclk, where: {gpu_model: "7900.XTX?$"}, value: 20000 / 16, why: *card}
  - {fact: max_mclk, where: {gpu_model: "7800.XT$"}, value: 19500 / 16, why: *card}
  - {fact: max_mclk, where: {gpu_model: "(7900.GRE|7700.XT)$|W7[789]00"}, value: 18000 / 16, why: *card}
  - {fact: l2_banks, value: $memory_bus_width / 16, why: The GL2 has a channel for each 16 bits of GDDR6.}
  - {fact: total_l2_chan, value: $l2_banks, why: There is one GL2.}
