name: memchart
kind: analysis
version: 1.1.0
api: ^1.1
about: The memory hierarchy as a diagram, with its traffic and hit rates.
panels: [{id: 3, title: Memory Chart, alias: memchart}]
default: true
scopes: [workload, kernel]
