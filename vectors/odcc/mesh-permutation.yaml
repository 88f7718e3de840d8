title: The ODCC permutation on a 4x2 mesh of UB-IO routers
source: >
  AI-Native Transport (ANT) Test Specification, Open Data Center Committee
  (开放数据中心委员会ODCC), September 2025
stated:
  - 8 servers at 100 Gb/s, and the permutation of test 2.
assumed:
  - >
    All else: the specification has no mesh. 500 ns a mesh link, 100 ns a router, packets of
    4096 + 82 B padded to 20 B flits, and 16 MB a flow.
notes:
  - >
    In dimension order no two flows share a link, although four of them are relayed, so each should
    get a whole link: 100 x 4096 / 4180 Gb/s, less the time that its first packet takes to cross.

scenario:
  topology: {kind: full-mesh, dimensions: [4, 2]}
  link: {rate: 100Gbps, delay: 500ns}
  packet: {payload: 4096B, overhead: 82B}
  router: {latency: 100ns}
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
shortened: {traffic.flows.*.size: 2MB}

let:
  line: 100 * 4096 / 4180
  packets_a_flow: ceil(16e6 / 4096)

expect:
  - what: the slowest flow fills its links
    basis: assumed
    unit: Gb/s
    measure: min(flows.*.goodput_gbps)
    at_least: 0.995 * line
  - what: no flow beats its links
    basis: assumed
    unit: Gb/s
    measure: max(flows.*.goodput_gbps)
    at_most: line
  - what: four flows cross two routers, and four cross three
    basis: assumed
    unit: packet-hops
    measure: work.packet_hops
    equals: (4 * 2 + 4 * 3) * packets_a_flow
