title: An all-reduce on the eight H100s of a DGX
source: NVIDIA/dgxc-benchmarking, 841f5466, nccl/README.md; out of place, every fourth size up to 1 GiB
notes:
  - NCCL takes a ring for the small sizes, and NVLS for the large.

scenario:
  preset: dgx-h100
  traffic: {collective: all-reduce}

measured:
  - measure: jobs.0.results.0.time_us
    unit: us
    points: {64B: 14.92, 1KiB: 16.94, 16KiB: 17.93, 256KiB: 20.43, 4MiB: 54.19, 64MiB: 324.7, 1GiB: 4029.4}
    mean_error: 15%
