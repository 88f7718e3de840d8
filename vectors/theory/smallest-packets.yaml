title: The smallest packets at line rate, with no idle slot between them
source: packets a second = rate / size; 148.81 million for 84 B at 100 Gb/s
notes:
  - 65 B is the worst size for 64 B flits, since it takes two cycles.

scenario:
  topology: {kind: star, hosts: 2}
  traffic: {pattern: uniform, load: 1, size: 84B}
  measure: {from: 5us, to: 25us}

fidelities: [tlm, cycle, lockstep]

let: {rate: 100}

variants:
  ethernet:
    let: {size: 84}
  one_flit:
    set: {traffic.size: 64B}
    let: {size: 64}
  two_flits_400g:
    set: {traffic.size: 65B, link.rate: 400Gbps}
    let: {size: 65, rate: 400}
  one_flit_800g_no_speedup:
    set: {traffic.size: 64B, link.rate: 800Gbps, switch.speedup: 1}
    let: {size: 64, rate: 800}

expect:
  - what: packets delivered
    for: each
    basis: theory
    unit: Mpps
    measure: load.accepted * rate * 1000 / (8 * size)
    equals: rate * 1000 / (8 * size)
    within: 0.0001 * rate * 1000 / (8 * size)
  - what: no queue builds up
    for: each
    basis: theory
    unit: ns
    measure: total_latency_ns.max - total_latency_ns.min
    at_most: 0.002 + clocked * 3
