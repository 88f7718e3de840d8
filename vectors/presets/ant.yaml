# Our reading of AI-Native Transport: per-packet balancing, CFS and DCP. NSCC is assumed.
switch: &switch {forwarding: cut-through, flow_control: trim, balancing: ecmp}
router: *switch
nic: {spray: ant, cfs: true, recovery: dcp, congestion: nscc}
