# Global Scheduling Ethernet. Credit flow control is assumed.
switch: &switch {forwarding: cut-through, flow_control: credit, balancing: containers}
router: *switch
nic: {spray: containers, recovery: go-back-n, congestion: gse}
