name: operators
kind: analysis
version: 1.1.0
api: ^1.1
about: Which PyTorch operators, Triton launches and ROCTX ranges launched each kernel, as a call tree.
panels: [{id: 22, title: Operators, alias: operators}]
default: true
input: marker_ranges
options:
  - name: kind
    type: text
    default: all
    choices: [all, torch, triton, user]
    about: Show only the dispatches that were launched in ranges of this kind.
  - name: shapes
    type: flag
    about: Show calls separately if their arguments differ in type or shape.
  - name: idle
    type: flag
    about: Also show the calls that launched no kernel.
  - name: rows
    type: integer
    default: 20000
    min: 1
    about: The most rows that the tree may have. Those with the most time are kept.
