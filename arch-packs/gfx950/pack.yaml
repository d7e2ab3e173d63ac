# MI350. The other files of this folder hold what it adds to each unit.
name: gfx950
version: 1.1.0
about: AMD Instinct MI350 and MI355 series (CDNA 4).
extends: cdna3
architectures: [gfx950]
