title: Saturation throughput of FIFO input queues
source: Markov chain of Karol, Hluchyj and Morgan, 1987; 2 - sqrt(2) for many ports
notes:
  - >
    The allowance is for sampling: four standard deviations of the mean of N x 20,000 slots, each
    taken to have a variance of 1/2. 128 ports lie 0.002 above the limit, as 1/N of the way from
    the 16-port figure suggests.

scenario:
  topology: {kind: star, hosts: 2}
  link: {rate: 512Gbps, delay: 10ns}
  switch: {clock: 1GHz, flit: 64B, speedup: 1, latency: 5ns, queueing: fifo, buffer: 8KiB}
  traffic: {pattern: uniform, load: 1, size: 64B, include_self: true}
  measure: {from: 1us, to: 21us}

fidelities: [tlm, cycle, lockstep]

variants:
  ports_2:
    status: saturated
    let: {n: 2, theory: 0.75}
  ports_4:
    status: saturated
    set: {topology.hosts: 4}
    let: {n: 4, theory: 0.6552}
  ports_8:
    status: saturated
    set: {topology.hosts: 8}
    let: {n: 8, theory: 0.6184}
  ports_8_long_packets:
    status: saturated
    set: {topology.hosts: 8, link.rate: 100Gbps, traffic.size: 200B, measure.to: 321us}
    let: {n: 8, theory: 0.6184}
  ports_16:
    status: saturated
    set: {topology.hosts: 16}
    let: {n: 16, theory: 0.6016}
  ports_128:
    status: saturated
    set: {topology.hosts: 128}
    let: {n: 128, theory: 2 - sqrt(2) + (0.6016 - (2 - sqrt(2))) * 16 / 128}
    fidelities: [tlm, cycle]

expect:
  - what: accepted load
    for: each
    basis: theory
    measure: load.accepted
    equals: theory
    within: 4 * sqrt(0.5 / (n * 20000))
