title: A part-filled cell costs a whole one
source: a queue of B bytes holds B / (cell x ceil(size / cell)) packets
notes:
  - >
    Two senders overload one output, whose dynamic threshold is half of the buffer. A packet's wait is the time of
    the packets ahead of it. Beside those in the queue are the ones that are staged for the link, and one or two more.
    Staging holds 4 cells and what the link sends in two turns of a bank: 12.5 B in each cycle, for two cycles more than a packet has cells.

scenario:
  topology: {kind: star, hosts: 3}
  switch: {flow_control: drop, shared_buffer: 400kB, alpha: 1}
  packet: {overhead: 0B}
  traffic: {flows: [{from: H1, to: H0, size: 1GB}, {from: H2, to: H0, size: 1GB}]}
  measure: {from: 60us, to: 80us}
  stop: 110us

fidelities: [tlm, cycle]

let: {cell: 256}

variants:
  full_cells: {status: incomplete, set: {packet.payload: 512B}, let: {size: 512}}
  one_byte_more: {status: incomplete, set: {packet.payload: 513B}, let: {size: 513}, fidelities: [tlm, cycle, lockstep]}
  smaller_cells: {status: incomplete, set: {packet.payload: 513B, switch.cell: 64B}, let: {size: 513, cell: 64}}
  odd_cells: {status: incomplete, set: {packet.payload: 1000B, switch.cell: 192B}, let: {size: 1000, cell: 192}}

expect:
  - what: packets ahead
    for: each
    basis: theory
    measure: (latency_ns.mean - 2 * 500) * 100 / (8 * size) - 1
    equals: 200e3 / (cell * ceil(size / cell)) + (4 + ceil(25 * (ceil(size / cell) + 2) / cell)) / ceil(size / cell)
    within: 3
  - what: the most in use
    for: each
    basis: theory
    unit: B
    measure: switches.0.peak_buffer_bytes
    at_least: 200e3
    at_most: 200e3 + cell * (4 + ceil(25 * (ceil(size / cell) + 2) / cell) + 5 * ceil(size / cell))
