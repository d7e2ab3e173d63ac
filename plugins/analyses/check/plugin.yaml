name: check
kind: analysis
version: 1.0.0
api: ^1.1
about: Holds a workload's changes from the baseline against thresholds, for `rpc check`.
scopes: [session]
