design:
  sources: round_robin.sv
  top: round_robin
  parameters: {N: 5}
  interface: arbiter
