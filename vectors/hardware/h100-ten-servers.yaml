title: An all-reduce among ten servers, on one H100 of each
source: xxrjun/nccl-tests-cluster, 455de4f8 (Apache-2.0); out of place, every second size up to 512 MiB
assumed:
  - Its NICs have 400 Gb/s.

scenario:
  preset: dgx-h100
  topology: {servers: 10}
  traffic: {collective: all-reduce, hosts: 'H0..H72:8'}

measured:
  - measure: jobs.0.results.0.time_us
    unit: us
    points: {32MiB: 1405.25, 128MiB: 5031.02, 512MiB: 19936.5}
    mean_error: 15%
