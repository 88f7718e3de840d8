title: The rate of writes between two ConnectX-6s
source: Azure/aks-rdma-infiniband, 700dabb4, tests/expected-output.md (MIT); ib_write_bw; every third size up to 64 KiB
notes:
  - These hosts post more slowly than those that sent. Their `post_time` was fitted to this table.

scenario:
  preset: dgx-a100
  topology: {servers: 2}
  host: {post_time: 350ns}
  traffic: {perftest: bandwidth, hosts: [H0, H8]}

measured:
  - fitted: true
    measure: jobs.0.results.0.msg_rate_mpps
    unit: Mpps
    points: {2B: 2.845402, 16B: 2.850262, 128B: 2.828486, 1KiB: 2.816402, 8KiB: 2.252403, 64KiB: 0.362863}
    mean_error: 10%
