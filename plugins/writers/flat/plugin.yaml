name: flat
kind: writer
version: 1.1.0
api: ^1.1
about: The answer of `rpc query`, as flat records.
output: {to: stdout}
options:
  - name: format
    type: text
    default: csv
    choices: [csv, json, markdown]
    about: The form of the records. `rpc query --output-format` sets it.
