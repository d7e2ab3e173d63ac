name: membw
kind: analysis
version: 1.1.0
api: ^1.1
about: The stall tree, which finds the level of the memory hierarchy that holds the others back.
panels: [{id: 30, title: Memory Bandwidth Analysis, alias: membw_analysis}]
default: true
scopes: [workload, kernel]
