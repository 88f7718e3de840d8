title: CloudMatrix384 beside NVL72
source: >
  CloudMatrix384 (arXiv 2506.12708), by others' notes on it; a log of nccl-tests on an NVL72
  (coreweave/nccl-tests, pull request 43)
stated:
  - An NPU has 752 TFLOPS and 392 GB/s each way, and a GPU 2,500 and 900. The systems' peaks are as 1.6 to 1.
  - An all-reduce on 72 GPUs has a bus bandwidth of 586 GB/s at 512 MiB, and 839 at 4 GiB.
  - Combining experts' outputs over 256 dies, 15.4 MB each, takes 149 us. An NPU is two dies.
assumed:
  - Both sustain half of their peak, on two sequences for each replica of eight layers of Llama 3 70B.
notes:
  - >
    The collectives are at full scale, the all-reduce at 32 MiB. The step is at 1/500, with four layers fused.
  - >
    Our host is ideal, so we reach at a small size what the real ones approach at large sizes. They launch
    kernels, synchronise, and copy through memory: one die reads another at 164 of its 196 GB/s. The preset
    gb200-nvl72 has such costs, and reduces in its switches; nvl72 has neither.
  - >
    CloudMatrix384 has 0.52 B of bandwidth for each 1,000 operations, and NVL72 0.36. So it waits less, and
    its lead in tokens is more than that in peak.

scenario:
  preset: cloudmatrix384
  traffic:
    model: {preset: llama3-70b, layers: 8}
    plan: {tp: 8}
    sequence: 8192
    batch: 96
    npu: {flops: 752TFLOPS}
    fuse: 4
    scale: 500

variants:
  cloudmatrix: {}
  nvl72: {set: {preset: nvl72, traffic.batch: 18, traffic.npu.flops: 2500TFLOPS}}
  nvl72_all_reduce: {set: {preset: nvl72, traffic: {collective: all-reduce, size: 32MiB}}}
  cloudmatrix_combine: {set: {traffic: {collective: all-to-all, algorithm: direct, hosts: 128, size: 30.8MB}}}

expect:
  - what: "NVL72's bus bandwidth (published: 586 to 839)"
    unit: GB/s
    basis: theory
    measure: nvl72_all_reduce.jobs.0.results.0.busbw_gbyte_s
    at_most: 900 * 4096 / 4178
  - what: "CloudMatrix384's combine (published: 149)"
    unit: us
    basis: theory
    measure: cloudmatrix_combine.jobs.0.results.0.time_us
    at_least: 30800 * 127 / 128 / 392
  - {what: share of the step that is computation, unit: "%", for: [cloudmatrix, nvl72], measure: 100 * jobs.0.compute_ns / jobs.0.time_ns}
  - {what: "share that scaling may have added", unit: "%", for: [cloudmatrix, nvl72], measure: 100 * jobs.0.scaling_excess_ns / jobs.0.time_ns}
  - what: "CloudMatrix384's tokens a second over NVL72's (the peaks: 1.6)"
    basis: assumed
    measure: cloudmatrix.jobs.0.results.0.tokens_per_s / nvl72.jobs.0.results.0.tokens_per_s
    above: 384 * 752 / (72 * 2500)
