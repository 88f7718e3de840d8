title: An all-reduce round a ring of two DGX A100s
source: NVIDIA/deepops, 3957a42f, docs/k8s-cluster/nvidia-network-operator.md (BSD-3-Clause); out of place, every fourth size up to 128 MiB

scenario:
  preset: dgx-a100
  topology: {servers: 2}
  traffic: {collective: all-reduce, algorithm: ring}

measured:
  - measure: jobs.0.results.0.time_us
    unit: us
    points: {8B: 38.63, 128B: 40.52, 2KiB: 45.93, 32KiB: 62.10, 512KiB: 135.2, 8MiB: 209.2, 128MiB: 1603.7}
    mean_error: 15%
