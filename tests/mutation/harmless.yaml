# Mutants that change nothing, each with the reason, by device. They leave the count.
switch: {}
router: {}
nic: {}
