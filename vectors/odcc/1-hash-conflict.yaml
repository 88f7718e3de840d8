title: "ODCC test 1: hash conflict"
source: >
  AI-Native Transport (ANT) Test Specification, Open Data Center Committee
  (开放数据中心委员会ODCC), September 2025
stated:
  - 8 servers and 4 switches in a non-blocking leaf-spine at 100 Gb/s, with perftest traffic.
  - Single-path ECMP against sender spraying, switch adaptive routing (AR) and ANT.
assumed:
  - >
    Two links for each leaf and spine, 500 ns a link, 100 ns a switch, packets of 4096 + 82 B, the
    permutation of test 2 with 16 MB a flow, and credit flow control where no preset is named.
  - Every number. The specification's available text gives no threshold, and ant is our own design.
notes:
  - >
    A rate is a flow's bytes over the last finish; for ECMP it is taken while all flows run.
  - >
    Oblivious spraying is judged with no window, which a lossless fabric does not need. With a
    window of 2 BDP it is just short of 90 Gb/s here. Data runs both ways, so each link also carries
    82 B of acknowledgement for each packet, which lowers the ceiling to 96.15 Gb/s; and these wait
    behind data, which lengthens the round trip. With data one way, the same window passes 90.
  - >
    AR as deployed on RoCE is the roce preset with adaptive routing and, since that reorders, with
    selective resend and no window. The early marks of DCQCN's paper, which are for 40 Gb/s,
    slow some flows.

scenario:
  topology: {kind: leaf-spine, leaves: 2, spines: 2, hosts_per_leaf: 4, parallel_links: 2}
  link: {rate: 100Gbps, delay: 500ns}
  packet: {payload: 4096B, overhead: 82B}
  switch: {latency: 100ns}
  traffic:
    flows:
      - {from: H0, to: H4, size: 16MB}
      - {from: H1, to: H5, size: 16MB}
      - {from: H2, to: H6, size: 16MB}
      - {from: H3, to: H7, size: 16MB}
      - {from: H4, to: H1, size: 16MB}
      - {from: H5, to: H2, size: 16MB}
      - {from: H6, to: H3, size: 16MB}
      - {from: H7, to: H0, size: 16MB}

fidelities: [tlm]
shortened: {traffic.flows.*.size: 4MB}

let:
  line: 100 * 4096 / 4178
  bits: 8 * 16e6

variants:
  ecmp:
    seeds: 64
    set: {measure: {from: 300us, to: 1300us}}
    shortened: {traffic.flows.*.size: 1MB, measure: null}
  oblivious:
    set: {nic.spray: oblivious}
  oblivious_window:
    set: {nic.spray: oblivious, nic.window: 2BDP}
  oblivious_window_one_way:
    set:
      nic: {spray: oblivious, window: 2BDP}
      traffic.flows:
        - {from: H0, to: H4, size: 16MB}
        - {from: H1, to: H5, size: 16MB}
        - {from: H2, to: H6, size: 16MB}
        - {from: H3, to: H7, size: 16MB}
    fidelities: [tlm, cycle]
  oblivious_window_64_entropies:
    set: {nic.spray: oblivious, nic.window: 2BDP, nic.entropies: 64}
    fidelities: [tlm, cycle]
  adaptive:
    set: {switch.balancing: adaptive}
  adaptive_roce:
    set:
      preset: roce
      switch: {balancing: adaptive}
      nic: {recovery: selective, window: none}
    shortened: {traffic.flows.*.size: 1MB}
  adaptive_roce_early_marks:
    set:
      preset: roce
      switch: {balancing: adaptive, ecn: {min: 5kB, max: 200kB, probability: 0.01}}
      nic: {recovery: selective, window: none}
    fidelities: [tlm, cycle]
  uec:
    set: {preset: uec}
    shortened: {traffic.flows.*.size: 2MB}
  ant:
    set: {preset: ant}
    shortened: {traffic.flows.*.size: 2MB}
  gse:
    set: {preset: gse}
    fidelities: [tlm, cycle]
  infiniband:
    set: {preset: infiniband}
    fidelities: [tlm, cycle]
  roce:
    set: {preset: roce}
    fidelities: [tlm, cycle]

expect:
  - what: "ecmp: a flow with no collision fills its link"
    basis: stated
    unit: Gb/s
    measure: max(ecmp.flows.*.window_goodput_gbps)
    at_least: 90
  - what: "ecmp: a flow that collides falls sharply"
    basis: stated
    unit: Gb/s
    measure: min(ecmp.flows.*.window_goodput_gbps)
    at_most: 50
  - what: "ecmp: mean rate over 64 seeds"
    basis: assumed
    unit: "% of line"
    measure: 100 * mean(ecmp.flows.*.window_goodput_gbps) / line
    at_least: 50
    at_most: 72
  - what: rate beats ECMP's mean
    for: [oblivious, adaptive, adaptive_roce, uec, ant, gse]
    basis: stated
    unit: Gb/s
    measure: bits / max(flows.*.finish_ns)
    above: mean(ecmp.flows.*.window_goodput_gbps)
  - what: rate is near the line's
    for: [oblivious, adaptive, adaptive_roce, uec, ant, gse]
    basis: assumed
    unit: Gb/s
    measure: bits / max(flows.*.finish_ns)
    at_least: 90
    at_most: line
  - what: rate
    for: [oblivious_window, oblivious_window_one_way, oblivious_window_64_entropies,
      adaptive_roce_early_marks, infiniband, roce]
    unit: Gb/s
    measure: bits / max(flows.*.finish_ns)
