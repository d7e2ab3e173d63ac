name: markdown
kind: writer
version: 1.0.0
api: ^1.1
about: Markdown for a pull request, with the summary first and the rest folded.
output: {to: file, extension: md}
