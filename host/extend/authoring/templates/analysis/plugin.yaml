name: "@NAME@"
kind: analysis
version: 0.1.0
api: ^@API@
about: Each kernel's L2 hit rate, with a note on those where it is low.
scopes: [workload]
options:
  - name: below
    type: number
    default: 50
    min: 0
    max: 100
    about: A hit rate counts as low if it is below this percentage.
