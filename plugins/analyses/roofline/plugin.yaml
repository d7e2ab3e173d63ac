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
    about: If roofline.csv has ceilings for several GPUs, use those of this one. The default is the first.
