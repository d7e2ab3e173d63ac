name: roofline
kind: analysis
version: 1.0.0
api: ^1.1
about: What limits each kernel, and how far it is from that limit.
default: true
scopes: [workload, kernel]
panels: [{id: 4, title: Roofline, alias: roof}]
options:
  - name: device
    type: integer
    about: The GPU whose measured ceilings are used, where roofline.csv has several. The first, unless given.
