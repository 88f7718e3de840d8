title: A whole rack runs in lockstep, with detours, bit errors and a failed NPU
notes:
  - The first run Verilates the NPU's router, the LRS and their NIC, which takes some minutes.
  - Each of 63 x 32 packets is 14 beats at two routers or more, and a router has 36 ports at most.

scenario:
  preset: [ub-rack, rtp]
  link: {bit_error_rate: 3e-6}
  packet: {payload: 1024B}
  router: {routing: borrow, notice_time: 100ns, buffer: 64KiB}
  nic: {window: 32KiB, bitmap: 256, timeout: 4us}
  traffic: {pattern: permutation, flow_size: 32KiB}
  faults: [{device: H9, at: 200ns, down: true}]

fidelities: [lockstep]

variants:
  rack: {fidelities: [lockstep]}  # no other level compares anything, whatever --fidelity asks

expect:
  - {what: mismatches, basis: stated, measure: lockstep.mismatches, equals: 0}
  - {what: device-cycles in which a flit moved, basis: theory, measure: lockstep.busy_cycles, at_least: 63 * 32 * 14 * 2 / 36}
  - {what: bytes that did not arrive, basis: stated, measure: sum(flows.*.bytes - flows.*.delivered_bytes), equals: 0}
  - {what: packets replayed, basis: theory, measure: link_retry.replayed, above: 0}
  - {what: device-cycles compared, measure: lockstep.cycles}
