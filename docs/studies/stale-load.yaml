# weft sweep docs/studies/stale-load.yaml --html page.html
# Spraying heeds no load, so the interval makes no difference to it.
topology: {kind: leaf-spine, leaves: 4, spines: 4, hosts_per_leaf: 4}
traffic: {pattern: uniform, load: 0.9, size: 4000B}
measure: {from: 1ms, to: 4ms}

study:
  title: Stale load against adaptive routing
  cases:
    spraying: {set: {nic.spray: oblivious}}
    by packet, 8 bands: {set: {switch.balancing: per-packet}}
    by packet, 256 bands: {set: {switch.balancing: per-packet, switch.load_bands: 256}}
  vary: {switch.sample_interval: 250ns..64us:x4}
  seeds: 3
  columns:
    accepted_load: load.accepted
    mean_latency_ns: total_latency_ns.mean
    tail_latency_ns: total_latency_ns.p99
