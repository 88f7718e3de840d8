title: The rate of sends between two ConnectX-6s
source: marconetto/azadventures, 28b645a5, chapter 17; ib_send_bw between two virtual machines; every third size
notes:
  - The default `host.post_time` was fitted to the whole of this table.

scenario:
  preset: dgx-a100
  topology: {servers: 2}
  traffic: {perftest: bandwidth, hosts: [H0, H8]}

measured:
  - fitted: true
    measure: jobs.0.results.0.msg_rate_mpps
    unit: Mpps
    points: {2B: 4.868276, 16B: 4.888095, 128B: 4.882103, 1KiB: 4.822369, 8KiB: 3.012198}
    mean_error: 10%
