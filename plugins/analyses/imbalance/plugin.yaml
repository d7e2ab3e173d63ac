name: imbalance
kind: analysis
version: 1.1.0
api: ^1.1
about: How kernel time differs between ranks and GPUs, and which are the stragglers.
default: true
options:
  - name: threshold
    type: number
    default: 10
    about: A GPU is a straggler if its work takes more than this many percent longer than the median GPU's.
  - name: waiting
    type: text
    about: Kernels with one of these words in their name wait for other GPUs, and do not count as work. Without it, those that the pack knows for communication.
