# yaml-language-server: $schema=pack.schema.json
# An example, to replace with your own. Under an inherited metric's name, give only the fields that differ.
metrics:
  example.work_items_per_wave:
    title: Work-items per Wavefront
    value: dispatch.grid_size / SQ_WAVES
    unit: work_items
    peak: $wave_size
    better: higher
    about: How full the wavefronts are when they start.

panels:
  90: {title: Example, alias: example}

tables:
  90.1:
    title: Wavefront Fill
    columns: [avg, peak, percent_of_peak]
    rows: [example.work_items_per_wave]
