name: perfetto
kind: writer
version: 1.1.0
api: ^1.1
about: A timeline of kernels with their metrics, copies, calls and ranges, for ui.perfetto.dev.
output: {to: file, extension: perfetto.json}
options:
  - name: plot
    type: text
    about: Stable names of metrics, separated by commas, to draw as counter tracks.
  - name: one-clock
    type: flag
    about: All ranks ran on one machine, so keep their offsets. Otherwise each rank starts at 0.
  - name: no-ranges
    type: flag
    about: Leave out the ranges, operators and calls of the CPU's threads.
  - name: compact
    type: flag
    about: Give a kernel's full name on its first slice alone. --compact sets it.
