name: pc-sampling
kind: analysis
version: 1.0.0
api: ^1.1
about: On which instructions and source lines the waves were sampled, and why they stalled there.
panels: [{id: 21, title: PC Sampling, alias: pc_sampling}]
default: true
input: pc_samples
scopes: [workload, kernel]
options:
  - name: rows
    type: integer
    default: 10
    about: How many of the hottest kernels, lines and instructions the tables show; 0 shows all.
  - name: sorting-type
    type: text
    default: count
    choices: [count, offset]
    about: The order of those lines and instructions.
