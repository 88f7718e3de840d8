# Credits, one route for each destination from a subnet manager, and no congestion control.
switch: &switch {forwarding: cut-through, flow_control: credit, balancing: central}
router: *switch
nic: {spray: none, recovery: go-back-n, congestion: none}
