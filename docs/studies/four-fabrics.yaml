# weft sweep docs/studies/four-fabrics.yaml --html page.html
# Each of 64 NPUs has 72 SerDes lanes of 100 Gb/s, however they are joined.
preset: ctp
link: {rate: 400Gbps, delay: 50ns}
topology: {kind: ub-mesh}
traffic:
  # Two layers of Llama 3 70B.
  model: {layers: 2, hidden: 8192, heads: 64, kv_heads: 8, ffn: 28672, gated: true, vocabulary: 0}
  plan: {tp: 8, pp: 2, dp: 4}
  sequence: 2048
  batch: 16

study:
  title: UB-Mesh, Clos, torus and dragonfly
  cases:
    UB-Mesh: {set: {topology.kind: ub-mesh}}
    Clos:
      set:
        topology: {kind: planes, ub: true, planes: 9, hosts_per_leaf: 64, medium: copper}
        link.rate: 800Gbps
    torus 8x8:
      set: {topology: {kind: torus, dimensions: [8, 8], medium: copper}, link.rate: 1800Gbps}
    torus 4x4x4:
      set: {topology: {kind: torus, dimensions: [4, 4, 4], medium: copper}, link.rate: 1200Gbps}
    dragonfly:
      set:
        topology: {kind: dragonfly, planes: 18, groups: 4, switches_per_group: 4, hosts_per_switch: 4,
                   global_links: 3, medium: copper, global_medium: copper}
  columns:
    step_ms: jobs.0.time_ns / 1e6
    exposed_tp_ms: jobs.0.exposed_ns.tp / 1e6
    exposed_dp_ms: jobs.0.exposed_ns.dp / 1e6
