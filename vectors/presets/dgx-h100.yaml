# Servers of eight H100s on NVLink 4, with a 400 Gb/s InfiniBand rail for each GPU, under NCCL. Give
# `topology: {servers: N}`. A stack such as `roce` changes the rails alone.
topology:
  kind: servers
  servers: 1
  gpus: 8              # these four from the DGX H100 user guide
  inner_switches: 4
  inner_links: 18
  inner_rate: 25GB/s
  inner_delay: 50ns    # assumed
  servers_per_leaf: 32 # the DGX SuperPOD reference architecture
link: {rate: 400Gbps, delay: 150ns} # ConnectX-7; 30 m of fibre is assumed
packet:
  overhead: 82B # assumed, as for RoCE
  for:
    # NCCL's author puts NVLink 4's usable rate at 370 of 450 GB/s. One packet here stands for 16 of 256 B.
    in-server: {inherits: false, overhead: 886B}
switch:
  latency: 130ns # Quantum's data sheet
  balancing: adaptive
  for:
    in-server: {inherits: false, latency: 100ns} # assumed
nic:
  latency: 300ns # fitted to the latency of sends on a ConnectX-6
  for:
    in-server: {inherits: false}
host: {link: {preset: pcie5}} # only for perftest and operations
software: {preset: nccl-hopper}
