# yaml-language-server: $schema=pack.schema.json
format: 3
name: @NAME@
version: 0.1.0
about: What @ARCHITECTURES@ can measure.
extends: @PARENT@
architectures: [@ARCHITECTURES@]

# Every result carries this sentence. Remove it once you have checked the values on a GPU.
caveat: Not verified on hardware.

# All of @PARENT@ is inherited: `rpc --list-metrics @FIRST@ --pack .` lists it. Write only what differs.
# `rpc pack check .` lists what @PARENT@ leaves for this pack to define, and the limits that it inherits.
#
# without: [family.quantity]          # metrics and tables that this GPU lacks
# let:
#   vgpr_file: 512                    # a limit of the hardware
# counters:
#   blocks:
#     BLOCK: {slots: 4, counters: [BLOCK_EVENT]}
