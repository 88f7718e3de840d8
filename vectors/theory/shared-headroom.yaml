title: What a shared memory holds when it pauses its inputs
source: >
  each of n inputs holds alpha B / (1 + n alpha) of the pool (Choudhury and Hahne, 1998) and its reserve, and a round
  trip and a response of headroom, in whole cells
notes:
  - >
    Senders at line rate feed an output of a hundredth of that, so nearly all that is on its way must be held. The
    response is 394 quanta. Up to four packets of each input come on top: the one that passes its threshold, the one
    that starts its pause, and two that its sender has staged. So does what the output has staged, which is 5 cells and a packet.

scenario:
  topology:
    kind: custom
    hosts: [H0, H1, H2, H3]
    switches: [S]
    links: [{between: [S, H0], rate: 1Gbps}, {between: [H1, S]}, {between: [H2, S]}, {between: [H3, S]}]
  link: {delay: 1us}
  switch: {flow_control: pfc, shared_buffer: 400kB, alpha: 1}
  packet: {payload: 1025B, overhead: 0B}
  traffic: {pattern: incast, target: H0, flow_size: 250kB}

fidelities: [tlm, cycle]

let: {n: 3, alpha: 1, reserve: 0, size: 1025, stored: 1280}

variants:
  three_inputs: {fidelities: [tlm, cycle, lockstep]}
  small_alpha: {set: {switch.alpha: 0.125}, let: {alpha: 0.125}}
  with_reserves: {set: {switch.lane_reserve: 50kB, switch.alpha: 0.25}, let: {reserve: 50e3, alpha: 0.25}}
  full_cells: {set: {packet.payload: 1024B}, let: {size: 1024, stored: 1024}}
  pool_for_two:
    set: {switch.pfc.headroom_pool: 130kB}
    status: incomplete

expect:
  - what: the most in use, beyond the formula
    for: &enough [three_inputs, small_alpha, with_reserves, full_cells]
    basis: theory
    unit: B
    measure: >
      switches.0.peak_buffer_bytes
      - n * (reserve + alpha * (400e3 - 4 * reserve) / (1 + n * alpha) + (2000 * 100 / 8 + 394 * 64) * stored / size)
    at_least: 0
    at_most: n * 4 * stored + 5 * 256 + stored
  - {what: packets dropped, for: *enough, basis: theory, measure: packets.dropped, equals: 0}
  - {what: packets dropped, for: [pool_for_two], basis: theory, measure: packets.dropped, above: 0}
