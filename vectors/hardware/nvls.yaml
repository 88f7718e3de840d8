title: An all-reduce of 8 GiB in one server, with and without reduction in its switches
source: Stas Bekman, Machine Learning Engineering (stas00/ml-engineering, 744d01e1, CC BY-SA 4.0), network/README.md
assumed:
  - An H200 has the links and the costs of an H100. A B200's server is a small NVL72, with two switches.
notes:
  - It is simulated at a 32nd of its size, which costs 2 to 3%.

scenario:
  preset: dgx-h100
  traffic: {collective: all-reduce, size: 8GiB, scale: 32}

measured:
  - name: H200
    key: traffic.hosts
    measure: jobs.0.results.0.busbw_gbyte_s
    unit: GB/s
    points: {4: 363.3, 5: 414.2, 8: 473.1}
    mean_error: 15%
  - name: H200-off
    set: {software.nvls: none}
    key: traffic.hosts
    measure: jobs.0.results.0.busbw_gbyte_s
    unit: GB/s
    points: {8: 365.6}
    mean_error: 15%
  - name: B200
    set: {preset: gb200-nvl72, topology.gpus: 8, topology.inner_switches: 2}
    key: traffic.hosts
    measure: jobs.0.results.0.busbw_gbyte_s
    unit: GB/s
    points: {4: 673.2, 6: 778.2, 8: 838.0}
    mean_error: 15%
  - name: B200-off
    set: {preset: gb200-nvl72, topology.gpus: 8, topology.inner_switches: 2, software.nvls: none}
    key: traffic.hosts
    measure: jobs.0.results.0.busbw_gbyte_s
    unit: GB/s
    points: {8: 682.2}
    mean_error: 15%
