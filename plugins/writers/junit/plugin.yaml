name: junit
kind: writer
version: 1.1.0
api: ^1.1
about: Passed and failed checks as JUnit XML, for a CI system.
output: {to: file, extension: xml}
