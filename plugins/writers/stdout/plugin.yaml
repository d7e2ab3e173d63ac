name: stdout
kind: writer
version: 1.1.0
api: ^1.1
about: The report on the terminal, fitted to its width.
output: {to: stdout}
options:
  - name: exact
    type: flag
    about: Keep the numbers in their own units on a terminal, as a pipe gets them. -t and --decimal set this.
  - name: one-screen
    type: flag
    about: Lay the summary out as the first screen. It is set on a terminal when no flag says what to show.
