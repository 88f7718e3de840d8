# Eight hosts on two leaves and two spines, with one uplink slowed to a tenth.
topology: {kind: leaf-spine, leaves: 2, spines: 2, hosts_per_leaf: 4, parallel_links: 2}
link: {rate: 100Gbps, delay: 500ns}
nic: {spray: ant}
faults:
  - {link: T0-S0/0, at: 0us, rate: 10Gbps}
traffic:
  flows:
    - {from: H0, to: H4, size: 16MB}
    - {from: H1, to: H5, size: 16MB}
    - {from: H2, to: H6, size: 16MB}
    - {from: H3, to: H7, size: 16MB}
