title: Pull against push, on the tail of an incast
source: >
  ultraethernet/uet-htsim at commit 40ccb052, with -receiver_cc_only (RCCC) and with its default
  (NSCC), on these incasts
notes:
  - The settings are those of papers/htsim; 64 hosts send 1 MB each to one.
  - >
    Both keep the link busy, so the last flow ends at the same time. Pulls give every flow the same
    rate; under push the near senders take more, end early, and more packets are trimmed. Our push
    is less even than htsim's, whose queues trim the last packet or the newcomer at random.
  - GSE's grants, with no first window, are shown too. They trim nothing, and cost a round trip.

scenario:
  preset: uec
  topology: {kind: fat-tree, radix: 8}
  link: {rate: 100Gbps, delay: 1us}
  packet: {payload: 4086B, overhead: 64B}
  switch:
    forwarding: store-and-forward
    latency: 15ns
    queueing: output
    buffer: 4MiB
    control_buffer: 356900B
    control_weight: strict
    queue_limit: 178450B
    ecn: {min: 37350B, max: 145250B}
  traffic: {pattern: incast, senders: 64, flow_size: 1MB}

variants:
  push: {let: {first: 3976.1, last: 5246.8}}
  pull: {set: {nic.congestion: rccc}, let: {first: 4939.2, last: 5272.7}}
  grants_only: {set: {nic.congestion: gse}}

expect:
  - what: last finish
    for: [push, pull]
    basis: stated
    unit: us
    measure: max(flows.*.acknowledged_ns) / 1000
    equals: last
    within: 0.05 * last
  - what: first finish
    for: [pull]
    basis: stated
    unit: us
    measure: min(flows.*.acknowledged_ns) / 1000
    equals: first
    within: 0.05 * first
  - what: first finish over htsim's
    for: [push]
    measure: min(flows.*.acknowledged_ns) / 1000 / first
  - what: "pull's spread of finishes over push's (htsim: 0.26)"
    basis: stated
    measure: >
      (max(pull.flows.*.finish_ns) - min(pull.flows.*.finish_ns))
      / (max(push.flows.*.finish_ns) - min(push.flows.*.finish_ns))
    below: 1
  - what: "pull's trimmed packets over push's (htsim: 0.60)"
    basis: stated
    measure: pull.packets.trimmed / push.packets.trimmed
    below: 1
  - {what: 99th percentile of packet latency, for: each, unit: us, measure: latency_ns.p99 / 1000}
  - {what: packets trimmed, for: [grants_only], basis: theory, measure: packets.trimmed, equals: 0}
