title: Other collectives on the H100s of one server
source: NVIDIA's aiconfigurator (ai-dynamo/aiconfigurator, Apache-2.0), with NCCL 2.29.2; every fourth size up to 64 MiB
notes:
  - "`peer_time` was fitted to the all-to-all. Its time at 16 KiB is an outlier, nearly twice that at 64 KiB, so 8 KiB stands in."
  - The all-to-all misses the aim of 10%, so it is shown and not judged.

scenario:
  preset: dgx-h100

measured:
  - name: all-reduce
    set: {traffic: {collective: all-reduce, hosts: 4}}
    measure: jobs.0.results.0.time_us
    unit: us
    points: {1KiB: 9.31, 16KiB: 12.46, 256KiB: 11.76, 4MiB: 42.16, 64MiB: 330.44}
    mean_error: 15%
  - name: reduce-scatter
    set: {traffic: {collective: reduce-scatter, hosts: 8}}
    measure: jobs.0.results.0.time_us
    unit: us
    points: {1KiB: 10.34, 16KiB: 10.93, 256KiB: 12.17, 4MiB: 29.88, 64MiB: 200.75}
    mean_error: 15%
  - name: all-to-all
    set: {traffic: {collective: all-to-all, hosts: 8}}
    fitted: true
    measure: jobs.0.results.0.time_us
    unit: us
    points: {1KiB: 8.13, 8KiB: 7.53, 256KiB: 12.93, 4MiB: 26.20, 64MiB: 221.29}
