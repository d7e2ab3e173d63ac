# The first stepping of the MI300X, which measures as gfx940 does.
name: gfx941
version: 1.1.0
about: AMD Instinct MI300X, early stepping (CDNA 3).
extends: gfx940
architectures: [gfx941]
