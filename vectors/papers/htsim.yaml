title: Finish times beside those of htsim, Ultra Ethernet's reference simulator
source: ultraethernet/uet-htsim at commit 40ccb052, run as htsim_uec -linkspeed 100000
notes:
  - >
    Its settings: a three-tier fat tree of output-queued, store-and-forward switches with no
    latency (ours has its 15 cycles), 1 us links, packets of 4086 + 64 B, trimming at 178,450 B,
    NSCC, and flows of 2 MB. Its finish is at the sender, so we compare the last acknowledgement.
  - >
    By default it acknowledges every fourth packet, recycles those entropies, and takes the rest in
    turn from a bitmap that avoids marked paths: our spray `mixed`. Its other sprayers are chosen with
    -load_balancing_algo, and -sack_threshold 1 acknowledges every packet; each is set beside ours.
    Our `oblivious` draws at random where it goes round in turn, so that one is only shown.
  - >
    We agree with it closely when every packet is acknowledged, and are about 4% later at one in four
    under each sprayer. The likely cause is that its acknowledgement reports every byte received, and
    ours no packet later than its own, so a packet that has overtaken others holds the window longer.
  - >
    At 16 hosts the finish depends on how many flows leave their pod, so htsim was run on our 16
    permutations, and the figures are means. At 128 and 1,024 hosts its figures are for its own
    samples, and ours are means over 4 permutations and of one.
  - >
    On a single path the finish hangs on the worst hash collision of one permutation, in steps of a
    flow's 163 us, so those figures are only shown.

scenario:
  preset: uec
  topology: {kind: fat-tree, radix: 4}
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
  nic: {spray: mixed, ack_every: 4}
  traffic: {pattern: permutation, flow_size: 2MB}

variants:
  permutation_16: {seeds: 16, let: {htsim: 193.5}}
  permutation_128: {set: &large {topology.radix: 8}, seeds: 4, let: {htsim: 202.0}}
  permutation_1024: {set: {topology.radix: 16}, let: {htsim: 205.6}}
  every_ack_128: {set: {<<: *large, nic.ack_every: 1}, seeds: 4, let: {htsim: 194.2}}
  bitmap_128: {set: {<<: *large, nic.spray: bitmap}, seeds: 4, let: {htsim: 201.9}}
  reps_128: {set: {<<: *large, nic.spray: reps}, seeds: 4, let: {htsim: 211.4}}
  reps_every_ack_128: {set: {<<: *large, nic.spray: reps, nic.ack_every: 1}, seeds: 4, let: {htsim: 197.3}}
  oblivious_128: {set: {<<: *large, nic.spray: oblivious}, seeds: 4, let: {htsim: 232.0}}
  incast_15: {set: {traffic.pattern: incast, traffic.target: H15}, let: {htsim: 2478.5}}
  one_path_16: {set: {nic.spray: none}, let: {htsim: 527.8}}
  one_path_128: {set: {nic.spray: none, topology.radix: 8}, let: {htsim: 694.0}}

expect:
  - what: last finish
    for: [permutation_16, permutation_128, permutation_1024, incast_15,
          every_ack_128, bitmap_128, reps_128, reps_every_ack_128]
    basis: stated
    unit: us
    measure: mean(simulated_ns) / 1000
    equals: htsim
    within: 0.05 * htsim
  - what: last finish, over htsim's
    for: each
    measure: mean(simulated_ns) / 1000 / htsim
