title: Collectives on the A100s of one server
source: NVIDIA's aiconfigurator (ai-dynamo/aiconfigurator, Apache-2.0), with NCCL 2.27.3; every fourth size up to 64 MiB
notes:
  - Only this machine's all-gather was fitted.
  - The all-to-all misses the aim of 15%, so it is shown and not judged.

scenario:
  preset: dgx-a100

measured:
  - name: all-gather
    set: {traffic: {collective: all-gather, hosts: 8}}
    fitted: true
    measure: jobs.0.results.0.time_us
    unit: us
    points: {1KiB: 14.98, 16KiB: 15.83, 256KiB: 20.99, 4MiB: 47.95, 64MiB: 351.60}
    mean_error: 10%
  - name: all-reduce
    set: {traffic: {collective: all-reduce, hosts: 4}}
    measure: jobs.0.results.0.time_us
    unit: us
    points: {1KiB: 13.86, 16KiB: 16.28, 256KiB: 18.15, 4MiB: 68.76, 64MiB: 544.30}
    mean_error: 15%
  - name: reduce-scatter
    set: {traffic: {collective: reduce-scatter, hosts: 8}}
    measure: jobs.0.results.0.time_us
    unit: us
    points: {1KiB: 15.25, 16KiB: 15.10, 256KiB: 18.20, 4MiB: 52.03, 64MiB: 327.20}
    mean_error: 15%
  - name: all-to-all
    set: {traffic: {collective: all-to-all, hosts: 8}}
    measure: jobs.0.results.0.time_us
    unit: us
    points: {1KiB: 12.83, 16KiB: 12.57, 256KiB: 18.40, 4MiB: 64.34, 64MiB: 347.60}
