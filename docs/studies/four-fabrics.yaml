# weft sweep docs/studies/four-fabrics.yaml --html page.html
# Each of 256 NPUs has 72 SerDes lanes of 100 Gb/s, however they are joined.
preset: ctp
link: {rate: 400Gbps, delay: 50ns}
topology: {kind: ub-mesh, racks: [2, 2], rack_delay: 100ns}
traffic:
  model: llama3-70b
  plan: {tp: 8, pp: 4, dp: 8}
  sequence: 8192
  batch: 64
fast_forward: true

study:
  title: UB-Mesh, Clos, torus and dragonfly
  cases:
    UB-Mesh: {set: {topology.kind: ub-mesh}}
    Clos:
      set:
        topology: {kind: planes, ub: true, planes: 18, hosts_per_leaf: 64, leaves: 4, spines: 2,
                   parallel_links: 32, medium: copper, uplink_delay: 500ns}
    torus:
      set:
        topology: {kind: torus, dimensions: [8, 8, 4], medium: copper}
        link.rate: 1200Gbps
    dragonfly:
      set:
        topology: {kind: dragonfly, planes: 18, groups: 8, switches_per_group: 8, hosts_per_switch: 4,
                   global_links: 4, medium: copper, global_delay: 500ns}
  columns:
    step_ms: jobs.0.time_ns / 1e6
    exposed_tp_ms: jobs.0.exposed_ns.tp / 1e6
    exposed_dp_ms: jobs.0.exposed_ns.dp / 1e6
