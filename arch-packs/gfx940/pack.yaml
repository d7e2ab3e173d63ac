# The first stepping of the MI300A. Its counters and their event numbers are those of gfx942.
name: gfx940
version: 1.1.0
about: AMD Instinct MI300A, early stepping (CDNA 3).
extends: gfx942
architectures: [gfx940]

# At the table's end, so that row ids keep their meaning.
tables:
  17.6:
    remove: [fabric.reads_128b]
    add: [{metric: fabric.reads_128b, title: Read (128B)}]
