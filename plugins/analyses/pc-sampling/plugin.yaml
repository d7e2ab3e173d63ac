name: pc-sampling
kind: analysis
version: 1.1.0
api: ^1.1
about: The instructions and source lines on which waves spend their time, and why they stall there.
panels: [{id: 21, title: PC Sampling, alias: pc_sampling}]
default: true
input: pc_samples
scopes: [workload, kernel]
options:
  - name: rows
    type: integer
    default: 10
    about: How many of the hottest kernels, lines and instructions the tables show. 0 shows all of them.
  - name: sorting-type
    type: text
    default: count
    choices: [count, offset]
    about: The order of the lines and instructions in the tables.
