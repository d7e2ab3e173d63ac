name: markdown
kind: writer
version: 1.1.0
api: ^1.1
about: Markdown for a pull request. The summary comes first, and the other sections are collapsed.
output: {to: file, extension: md}
