title: The parking lot
source: round robin at each merge halves the share of all that is upstream
notes:
  - The allowance is one packet in the window.

scenario:
  topology:
    kind: custom
    hosts: [H0, H1, H2, H3, Sink]
    switches: [A, B, C]
    links:
      - {between: [H3, A]}
      - {between: [H2, A]}
      - {between: [A, B]}
      - {between: [H1, B]}
      - {between: [B, C]}
      - {between: [H0, C]}
      - {between: [C, Sink]}
  switch: {buffer: 32KiB}
  traffic:
    flows:
      - {from: H0, to: Sink, size: 1MB}
      - {from: H1, to: Sink, size: 500kB}
      - {from: H2, to: Sink, size: 250kB}
      - {from: H3, to: Sink, size: 250kB}
  measure: {from: 30us, to: 140us}

fidelities: [tlm, cycle, lockstep]

let: {line: 100 * 4096 / 4178, one_packet: 4096 * 8 / 110000}

variants:
  cut_through: {}
  small_packets_stored_in_fifos:
    set: {packet.payload: 1024B, switch.forwarding: store-and-forward, switch.queueing: fifo}
    let: {line: 100 * 1024 / 1106, one_packet: 1024 * 8 / 110000}

expect:
  - {what: nearest flow, for: each, basis: theory, unit: Gb/s, measure: flows.F1.window_goodput_gbps, equals: line / 2, within: one_packet}
  - {what: second, for: each, basis: theory, unit: Gb/s, measure: flows.F2.window_goodput_gbps, equals: line / 4, within: one_packet}
  - {what: third, for: each, basis: theory, unit: Gb/s, measure: flows.F3.window_goodput_gbps, equals: line / 8, within: one_packet}
  - {what: fourth, for: each, basis: theory, unit: Gb/s, measure: flows.F4.window_goodput_gbps, equals: line / 8, within: one_packet}
