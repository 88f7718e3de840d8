title: An all-reduce on eight nodes of four GH200s, over Slingshot
source: boeschf/nccl-benchmark-on-alps-2025, 897cff44, with NCCL 2.23.4; out of place, every fourth size up to 128 MiB
assumed:
  - Each GPU has a NIC of 200 Gb/s, and the costs of a DGX H100.
  - A node has no switches that could add. Its NVLinks are given those of a DGX, without NVLS.
notes:
  - Weft misses this table, so its error is shown and not judged. docs/machines.md says why.

scenario:
  preset: dgx-h100
  topology: {servers: 8, gpus: 4}
  link: {rate: 200Gbps}
  software: {nvls: none}
  traffic: {collective: all-reduce}

measured:
  - measure: jobs.0.results.0.time_us
    unit: us
    points: {8B: 42.76, 128B: 47.75, 2KiB: 59.87, 32KiB: 154.7, 512KiB: 794.4, 8MiB: 685.9, 128MiB: 3012.2}
  - name: ends
    measure: jobs.0.results.0.time_us
    unit: us
    points: {8B: 42.76, 128MiB: 3012.2}
    mean_error: 15%
