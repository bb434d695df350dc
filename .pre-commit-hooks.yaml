- id: tileplan
  name: on-chip memory layout
  description: Checks the Ascend kernels that are about to be committed. It needs tileplan on PATH.
  entry: tileplan check --all --
  language: system
  files: \.(py|asc)$
  # It uses all cores itself.
  require_serial: true
