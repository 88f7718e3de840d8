title: Mean wait in an output-queued switch with slotted arrivals
source: (N - 1) / N x p / (2 (1 - p)) packet times (Karol, Hluchyj and Morgan, 1987)
notes:
  - >
    A packet's time is a whole number of cycles, so there is no rounding. The allowance, 3%, is for
    sampling: waits at one output are correlated over some 1 / (1 - p)^2 slots.

scenario:
  topology: {kind: star, hosts: 16}
  link: {rate: 512Gbps, delay: 100ns}
  switch: {clock: 1GHz, speedup: 1, queueing: output}
  nic: {clock: 1GHz}   # the formula is for arrivals in whole slots
  traffic: {pattern: uniform, load: 0.8, size: 128B, include_self: true}
  measure: {from: 2us, to: 122us}

fidelities: [tlm, cycle]

let: {slot: 2}

variants:
  ports_16:
    let: {n: 16, p: 0.8}
    fidelities: [tlm, cycle]
  ports_4_half_load:
    set: {topology.hosts: 4, traffic.load: 0.5}
    let: {n: 4, p: 0.5}
    fidelities: [tlm, cycle]

expect:
  - what: mean wait
    for: each
    basis: theory
    unit: packet times
    measure: (latency_ns.mean - latency_ns.min) / slot
    equals: (n - 1) / n * p / (2 * (1 - p))
    within: 0.03 * (n - 1) / n * p / (2 * (1 - p))
