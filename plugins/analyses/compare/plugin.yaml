name: compare
kind: analysis
version: 1.1.0
api: ^1.1
about: What changed most compared with the first workload, and which metrics may explain it.
default: true
scopes: [session]
reads: [roofline]
options:
  - name: report-diff
    type: number
    about: List every kernel and metric that changed by more than this percentage. The same as --report-diff.
