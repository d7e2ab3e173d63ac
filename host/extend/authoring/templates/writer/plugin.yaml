name: "@NAME@"
kind: writer
version: 0.1.0
api: ^@API@
about: The top kernels and their times, separated by tabs.
output: {to: file, extension: tsv}
options:
  - name: top
    type: integer
    default: 20
    min: 1
    about: How many kernels to list.
