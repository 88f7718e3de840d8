title: An all-gather on the eight H100s of one server
source: NVIDIA's aiconfigurator (ai-dynamo/aiconfigurator, 095f58a5, Apache-2.0), with NCCL 2.29.2; every third size
notes:
  - The costs that `nccl-hopper` marks as fitted were fitted to this table, and to its like for 2 and 4 GPUs.

scenario:
  preset: dgx-h100
  traffic: {collective: all-gather}

measured:
  - fitted: true
    measure: jobs.0.results.0.time_us
    unit: us
    points: {512B: 10.14, 4KiB: 10.58, 32KiB: 13.05, 256KiB: 13.60, 2MiB: 22.18, 16MiB: 68.86, 128MiB: 392.82}
    mean_error: 10%
