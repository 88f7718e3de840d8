title: Links kept busy by n flows hashed onto m equal links
source: m (1 - (1 - 1/m)^n); on the ODCC rig 68.36% of line, or 57.86% if the spine hashes again
notes:
  - >
    One seed's share has a standard deviation of at most 0.17, and the allowance is three standard
    errors of the mean. The rig's second figure gives colliding flows max-min fair shares.

scenario:
  topology: {kind: leaf-spine, leaves: 2, spines: 4, hosts_per_leaf: 4}
  switch: {buffer: 32KiB}
  traffic:
    flows:
      - {from: H0, to: H4, size: 800kB}
      - {from: H1, to: H5, size: 800kB}
      - {from: H2, to: H6, size: 800kB}
      - {from: H3, to: H7, size: 800kB}
  measure: {from: 30us, to: 65us}

fidelities: [tlm, cycle]

let: {line: 100 * 4096 / 4178, seeds: 200}

variants:
  four_on_four:
    seeds: 200
    let: {share: 1 - (1 - 1 / 4)^4}
  four_on_three:
    seeds: 200
    set: {topology.spines: 3}
    let: {share: 3 * (1 - (1 - 1 / 3)^4) / 4}
  hashed_twice:
    seeds: 200
    set: {topology.spines: 2, topology.parallel_links: 2}
    let: {share: 0.5786}

expect:
  - what: mean share of line goodput
    for: each
    basis: theory
    measure: mean(flows.*.window_goodput_gbps) / line
    equals: share
    within: 3 * 0.17 / sqrt(seeds)
