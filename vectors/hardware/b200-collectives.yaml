title: Collectives on the B200s of one server
source: NVIDIA's aiconfigurator (ai-dynamo/aiconfigurator, Apache-2.0), with NCCL 2.29.2; every fourth size up to 64 MiB
notes:
  - Only this machine's all-gather was fitted.

scenario:
  preset: gb200-nvl72
  topology: {gpus: 8, inner_switches: 2}

measured:
  - name: all-gather
    set: {traffic: {collective: all-gather, hosts: 8}}
    fitted: true
    measure: jobs.0.results.0.time_us
    unit: us
    points: {1KiB: 16.23, 16KiB: 19.51, 256KiB: 18.86, 4MiB: 29.23, 64MiB: 137.52}
    mean_error: 10%
  - name: all-reduce
    set: {traffic: {collective: all-reduce, hosts: 4}}
    measure: jobs.0.results.0.time_us
    unit: us
    points: {1KiB: 15.02, 16KiB: 16.03, 256KiB: 17.32, 4MiB: 35.83, 64MiB: 181.81}
    mean_error: 15%
  - name: reduce-scatter
    set: {traffic: {collective: reduce-scatter, hosts: 8}}
    measure: jobs.0.results.0.time_us
    unit: us
    points: {1KiB: 16.29, 16KiB: 17.09, 256KiB: 18.34, 4MiB: 27.21, 64MiB: 136.24}
    mean_error: 15%
  - name: all-to-all
    set: {traffic: {collective: all-to-all, hosts: 8}}
    measure: jobs.0.results.0.time_us
    unit: us
    points: {1KiB: 10.67, 16KiB: 12.66, 256KiB: 17.46, 4MiB: 26.48, 64MiB: 138.85}
    mean_error: 15%
