name: db
kind: writer
version: 1.1.0
api: ^1.1
about: rocprof-compute's analysis database (SQLite), which ROCm Optiq opens.
output: {to: file, extension: db}
options:
  - name: compact
    type: flag
    about: Leave out metrics that were not collected, and move remarks to a separate table. --compact turns this on.
