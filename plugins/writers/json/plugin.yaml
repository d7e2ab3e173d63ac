name: json
kind: writer
version: 1.0.0
api: ^1.1
about: All results, unrounded, as one JSON document.
output: {to: file, extension: json}
options:
  - name: compact
    type: flag
    about: Leave out what was not collected, and write full names and long texts once. --compact sets it.
