name: timeline
kind: analysis
version: 1.0.0
api: ^1.1
about: Where the time of a step goes, and whether kernels, communication, copies or the host hold it back.
default: true
input: real_times
scopes: [workload, session]
options:
  - name: step
    type: text
    about: A step begins with each marker range, or else each kernel, whose name contains this text.
  - name: rows
    type: integer
    default: 64
    min: 1
    about: The most rows in the tables of GPUs and steps, unless --max-stat-num is larger. More steps share rows.
