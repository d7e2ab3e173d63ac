name: html
kind: writer
version: 1.1.0
api: ^1.1
about: One offline page with the summary, the charts and searchable tables.
output: {to: file, extension: html}
options:
  - name: kernels
    type: integer
    about: How many of the top kernels get their own tables and diagrams. Without it, as many do as fit in a file of 15 MB.
