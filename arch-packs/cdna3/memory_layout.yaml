# The memory chart gains the MALL (Infinity Cache), which stands before the HBM.
memory_chart:
  blocks:
    mall: {title: MALL, column: 4, row_span: 2}
    hbm: {title: HBM, column: 5, row_span: 2, values: {Load: load.hbm}}
  links:
    to_memory: {from: fabric, to: mall, backward: {Read: hbm.read_bandwidth}, forward: {Write: hbm.write_bandwidth}}
    from_mall: {from: mall, to: hbm, note: No counter tells how much of that traffic the MALL keeps from the HBM.}
