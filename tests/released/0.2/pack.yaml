format: 3
name: released
version: 1.0.0
about: A pack as the second release read it.
extends: gfx942
architectures: [gfx942]
kernel_names:
  own_collectives: {match: '^saxpy', family: communication, owner: a library}
