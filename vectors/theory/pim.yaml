title: Saturation throughput of parallel iterative matching
source: 1 - (1 - 1/N)^N with one iteration (Anderson and others, 1993)
notes:
  - >
    The formula needs every virtual output queue to hold a packet, so the buffers are large and are
    measured while they fill. The allowance is four standard deviations of N x 5,000 slots.

scenario:
  topology: {kind: star, hosts: 16}
  link: {rate: 512Gbps, delay: 10ns}
  switch: {clock: 1GHz, flit: 64B, speedup: 1, latency: 5ns, allocator: pim, iterations: 1}
  traffic: {pattern: uniform, load: 1, size: 64B, include_self: true}
  measure: {from: 3us, to: 8us}

fidelities: [tlm, cycle, lockstep]

variants:
  ports_4:
    status: saturated
    set: {topology.hosts: 4}
    let: {n: 4}
  ports_16:
    status: saturated
    let: {n: 16}

expect:
  - what: accepted load
    for: each
    basis: theory
    measure: load.accepted
    equals: 1 - (1 - 1 / n)^n
    within: 4 * sqrt(0.25 / (n * 5000))
