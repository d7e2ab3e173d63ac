name: parquet
kind: writer
version: 1.1.0
api: ^1.1
about: Tidy Parquet tables of dispatches, counters and metrics, partitioned by rank.
output: {to: folder, extension: parquet}
options:
  - name: no-counters
    type: flag
    about: Leave out the table of raw counters, which is the largest.
  - name: compact
    type: flag
    about: Leave out metrics that were not collected. --compact turns this on.
