title: iSLIP with one iteration carries any uniform load
source: McKeown, 1999
notes:
  - >
    Its queues grow as 1 / (1 - load), so the load is 0.98 and the measurement starts once they have
    settled. What is accepted then differs from what is offered only by the change in the queues.

scenario:
  topology: {kind: star, hosts: 16}
  link: {rate: 512Gbps, delay: 10ns}
  switch: {clock: 1GHz, flit: 64B, speedup: 1, latency: 5ns, allocator: islip, iterations: 1}
  traffic: {pattern: uniform, load: 0.98, size: 64B, include_self: true}
  measure: {from: 60us, to: 100us}

fidelities: [tlm, cycle, lockstep]

variants:
  ports_4:
    set: {topology.hosts: 4}
  ports_16: {}

expect:
  - what: accepted over offered load
    for: each
    basis: theory
    measure: load.accepted / load.offered
    equals: 1
    within: 0.003
