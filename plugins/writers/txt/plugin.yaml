name: txt
kind: writer
version: 1.1.0
api: ^1.1
about: The terminal's report as a text file, with the workload's warnings.
output: {to: file, extension: txt}
