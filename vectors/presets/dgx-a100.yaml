# Servers of eight A100s on NVLink 3, with a 200 Gb/s InfiniBand rail for each GPU, under NCCL. Give
# `topology: {servers: N}`. A stack such as `roce` changes the rails alone.
topology:
  kind: servers
  servers: 1
  gpus: 8              # these four from the DGX A100 user guide
  inner_switches: 6
  inner_links: 12
  inner_rate: 25GB/s
  inner_delay: 50ns    # assumed
  servers_per_leaf: 20 # the DGX SuperPOD reference architecture
link: {rate: 200Gbps, delay: 150ns} # ConnectX-6; 30 m of fibre is assumed
packet:
  overhead: 82B # assumed, as for RoCE
  for:
    # NCCL takes 20 of a link's 25 GB/s to be usable. One packet here stands for 16 of 256 B.
    in-server: {inherits: false, overhead: 1024B}
switch:
  latency: 130ns # Quantum's data sheet
  balancing: adaptive
  for:
    in-server: {inherits: false, latency: 100ns} # assumed
nic:
  latency: 300ns # fitted to the latency of sends on a ConnectX-6
  for:
    in-server: {inherits: false}
host: {link: {preset: pcie4}} # only for perftest and operations
software: {preset: nccl-ampere}
