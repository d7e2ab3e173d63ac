name: csv
kind: writer
version: 1.1.0
api: ^1.1
about: A folder of CSV files, with the same layout as those of rocprof-compute.
output: {to: folder}
options:
  - name: compact
    type: flag
    about: Leave out metrics that were not collected, and move names, descriptions and remarks to separate files. --compact turns this on.
