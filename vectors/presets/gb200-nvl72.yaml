# One rack of 72 Blackwell GPUs on NVLink 5, under NCCL. With `topology: {servers: N}`, N racks are
# joined by a 400 Gb/s rail for each GPU.
topology:
  kind: servers
  servers: 1
  gpus: 72           # these four from NVIDIA's GB200 NVL72 description
  inner_switches: 18
  inner_links: 18
  inner_rate: 50GB/s
  inner_delay: 50ns  # assumed
link:
  rate: 400Gbps # ConnectX-7
  delay: 150ns  # assumed
  for:
    in-server: {serdes_rate: 200Gbps}
packet:
  for:
    # NCCL takes 40.1 of a link's 50 GB/s to be usable. One packet here stands for 16 of 256 B.
    in-server: {inherits: false, overhead: 1011B}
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
software: {preset: nccl-blackwell}
