name: json
kind: writer
version: 1.1.0
api: ^1.1
about: All results, unrounded, as one JSON document.
output: {to: file, extension: json}
options:
  - name: compact
    type: flag
    about: Leave out metrics that were not collected, and write each full name and long text only once. --compact turns this on.
