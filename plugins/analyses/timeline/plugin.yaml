name: timeline
kind: analysis
version: 1.1.0
api: ^1.1
about: Where the time of a step goes, and whether kernels, communication, copies or the host hold it back.
default: true
input: real_times
scopes: [workload, session]
keeps: [timeline.step, timeline.run, timeline.gpus, timeline.typical, timeline.families, timeline.missing]
options:
  - name: step
    type: text
    about: A step begins with each marker range, or else each kernel, whose name contains this text.
  - name: rows
    type: integer
    default: 64
    min: 1
    about: The most rows in the tables of GPUs and steps, unless --max-stat-num is larger. More steps share rows.
metrics:
  - name: step.duration
    title: Step
    unit: ns
    table: timeline.step
    about: The time from the GPU's first work in a step to its first work in the next.
    formula: step.computation + step.exposed_communication + step.exposed_copy + step.idle
  - name: step.computation
    title: Computation
    unit: ns
    table: timeline.step
    about: The time in which a kernel or a memset runs, other than a collective or a copy.
    formula: the length of the union of that work, as a mean over the steady steps and then over the GPUs
  - name: step.exposed_communication
    title: Exposed Communication
    unit: ns
    table: timeline.step
    about: The time in which a collective runs, and no computation does.
    formula: the length of the union of computation and communication - step.computation
  - name: step.exposed_copy
    title: Exposed Copy
    unit: ns
    table: timeline.step
    about: The time in which a copy runs, and nothing else does.
    formula: the length of the union of all work - that of computation and communication
  - name: step.idle
    title: Idle
    unit: ns
    table: timeline.step
    about: The time in which the GPU runs nothing.
    formula: step.duration - the length of the union of all work
