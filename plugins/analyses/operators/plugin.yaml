name: operators
kind: analysis
version: 1.0.0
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
    about: Follow only what was launched in ranges of this kind.
  - name: shapes
    type: flag
    about: Keep apart the calls whose arguments differ in type or shape.
  - name: idle
    type: flag
    about: Keep the calls that launched no kernel.
  - name: rows
    type: integer
    default: 20000
    min: 1
    about: The tree is cut to so many rows, those with the most time.
