name: code
kind: analysis
version: 1.1.0
api: ^1.1
about: Each kernel's registers, spills and occupancy from its compiled code, and the source lines behind them.
default: true
input: compiled_code
scopes: [workload, kernel, session]
options:
  - name: instructions
    type: integer
    default: 2000
    min: 0
    about: How many instructions around the peak of live registers a kernel's listing has. 0 lists all of them.
