name: roofline
kind: analysis
version: 1.1.0
api: ^1.1
about: What limits each kernel, and how far it is from that limit.
default: true
scopes: [workload, kernel]
panels: [{id: 4, title: Roofline, alias: roof}]
options:
  - name: device
    type: integer
    about: If roofline.csv has ceilings for several GPUs, use those of this one. The default is the first.
metrics:
  - name: roofline.ai_{level}
    title: AI {level}
    unit: FLOPs/Byte
    table: "4.2"
    about: Arithmetic intensity. Floating-point operations of all types, for each byte of {level} traffic.
    formula: the sum of the floating-point operations in table 4.3, over its {level} traffic
  - name: roofline.integer_ai_{level}
    title: Integer AI {level}
    unit: IOPs/Byte
    table: "4.2"
    about: Integer operations of all types, indexing included, for each byte of {level} traffic.
    formula: the sum of the integer operations in table 4.3, over its {level} traffic
  - name: roofline.performance_gflops
    title: Performance (GFLOPs)
    unit: GFLOP/s
    table: "4.2"
    about: Floating-point operations of all types, per second.
    formula: the sum of the floating-point rates in table 4.1
  - name: roofline.performance_giops
    title: Performance (GIOPs)
    unit: GIOP/s
    table: "4.2"
    about: Integer operations of all types, indexing included, per second.
    formula: the sum of the integer rates in table 4.1
  - name: roofline.percent_of_roof
    title: Percent of Roof
    unit: Percent
    table: "4.4"
    about: How close a kernel is to its nearest roof.
    formula: 100 * the time that its work takes at that roof / its duration
  - name: roofline.headroom
    title: Headroom
    unit: Times
    table: "4.4"
    about: How many times faster a kernel would be at its nearest roof, with the same work.
    formula: 100 / roofline.percent_of_roof
