name: csv
kind: writer
version: 1.0.0
api: ^1.1
about: A folder of CSV files, laid out as rocprof-compute's.
output: {to: folder}
options:
  - name: compact
    type: flag
    about: Leave out what was not collected, and give names, descriptions and remarks files of their own. --compact sets it.
