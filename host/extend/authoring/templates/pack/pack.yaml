# yaml-language-server: $schema=pack.schema.json
format: 1
name: @NAME@
version: 0.1.0
about: What @ARCHITECTURES@ can measure.
extends: @PARENT@
architectures: [@ARCHITECTURES@]

# Every result carries this sentence. Remove it once you have checked the values on a GPU.
caveat: Not verified on hardware.

# All of @PARENT@ is inherited: `rpc --list-metrics @FIRST@ --pack .` lists it. Write only what differs.
#
# without: [family.quantity]          # metrics and tables that this GPU lacks
# counters:
#   blocks:
#     BLOCK: {slots: 4, counters: [BLOCK_EVENT]}
