title: Little's law, and conservation
source: mean occupancy = rate x mean time inside; packets, bytes and credits balance
notes:
  - >
    Occupancy is counted directly: the packets in flight when the run is stopped, over 100 seeds.
    It is compared with rate and latency before the stop, to within four standard errors of a count
    whose variance is up to twice its mean. Every run also audits its credits and counters.

scenario:
  topology: {kind: star, hosts: 4}
  link: {delay: 100ns}
  traffic: {pattern: uniform, load: 0.7, size: 500B}
  measure: {from: 2us, to: 12us}
  stop: 12us

fidelities: [tlm, cycle]

variants:
  star:
    seeds: 100
    let: {packets_a_ns: 4 * 0.7 * 100 / (8 * 500)}
  leaf_spine:
    seeds: 100
    set:
      topology: {kind: leaf-spine, leaves: 2, spines: 2, hosts_per_leaf: 2}
      nic.spray: oblivious
      traffic.load: 0.5
      traffic.size: 200B
    let: {packets_a_ns: 4 * 0.5 * 100 / (8 * 200)}

expect:
  - what: packets in flight
    for: each
    basis: theory
    measure: mean(packets.in_flight)
    equals: packets_a_ns * mean(latency_ns.mean)
    within: 4 * sqrt(2 * packets_a_ns * mean(latency_ns.mean) / 100)
  - what: packets unaccounted for
    for: each
    basis: theory
    measure: max(abs(packets.injected - packets.delivered - packets.in_flight))
    equals: 0
