name: check
kind: analysis
version: 1.1.0
api: ^1.1
about: Checks whether a workload's changes from a baseline are within their limits. `rpc check` runs it.
scopes: [session]
reads: [timeline, code]
