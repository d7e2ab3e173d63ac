name: advisor
kind: analysis
version: 1.1.0
api: ^1.1
about: What bounds each top kernel, what to change, and whether the data can be trusted.
default: true
scopes: [workload]
reads: [timeline, pc-sampling, code]
