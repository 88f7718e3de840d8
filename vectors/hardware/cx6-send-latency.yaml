title: The latency of sends between two ConnectX-6s
source: marconetto/azadventures, 28b645a5, chapter 17; ib_send_lat between two virtual machines; every second size
notes:
  - The presets' `nic.latency` was fitted to the whole of this table.

scenario:
  preset: dgx-a100
  topology: {servers: 2}
  traffic: {perftest: latency, hosts: [H0, H8], iterations: 5}

measured:
  - fitted: true
    measure: jobs.0.results.0.t_typical_us
    unit: us
    points: {4B: 1.58, 16B: 1.58, 64B: 1.65, 256B: 2.12, 1KiB: 2.21, 4KiB: 2.85, 16KiB: 3.76}
    mean_error: 10%
