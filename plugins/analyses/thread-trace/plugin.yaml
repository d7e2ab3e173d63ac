name: thread-trace
kind: analysis
version: 1.1.0
api: ^1.1
about: The cycles of a thread trace by instruction, source line, loop and kind, and what its waits waited for.
default: true
input: thread_traces
scopes: [workload, kernel, session]
