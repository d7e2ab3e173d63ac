name: stdout
kind: writer
version: 1.0.0
api: ^1.1
about: The report on the terminal, fitted to its width.
output: {to: stdout}
