title: A ring on one lane deadlocks
source: a cycle in the channel dependency graph allows deadlock (Dally and Seitz, 1987)
notes:
  - Each host sends two hops clockwise. One hop leaves no cycle, and the same load then completes.
  - >
    The buffers hold two packets, which each host fills before any relayed packet competes. With
    large buffers this symmetric load is stable under round robin, although the cycle is there.

scenario:
  topology:
    kind: custom
    hosts: [H0, H1, H2, H3, H4]
    switches: [A, B, C, D, E]
    links:
      - {between: [H0, A]}
      - {between: [H1, B]}
      - {between: [H2, C]}
      - {between: [H3, D]}
      - {between: [H4, E]}
      - {between: [A, B]}
      - {between: [B, C]}
      - {between: [C, D]}
      - {between: [D, E]}
      - {between: [E, A]}
  switch: {buffer: 9KiB}
  traffic:
    flows:
      - {from: H0, to: H2, size: 1MB}
      - {from: H1, to: H3, size: 1MB}
      - {from: H2, to: H4, size: 1MB}
      - {from: H3, to: H0, size: 1MB}
      - {from: H4, to: H1, size: 1MB}

fidelities: [tlm, cycle, lockstep]

variants:
  two_hops:
    status: deadlocked
  one_hop:
    set:
      traffic.flows.0.to: H1
      traffic.flows.1.to: H2
      traffic.flows.2.to: H3
      traffic.flows.3.to: H4
      traffic.flows.4.to: H0

expect:
  - {what: buffers in the cycle, for: [two_hops], basis: theory, measure: count(deadlock.*.port), equals: 5}
  - {what: bytes delivered, for: [one_hop], basis: theory, measure: sum(flows.*.delivered_bytes), equals: 5e6}
