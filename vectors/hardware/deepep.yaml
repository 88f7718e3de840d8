title: DeepEP's low-latency dispatch and combine on H800s
source: deepseek-ai/DeepEP, dd758caf, docs/legacy.md (MIT); every second count of ranks
stated:
  - Each rank sends 128 tokens of 7,168 values to 8 experts each, in FP8 with their scales and back in BF16.
  - An H800's NVLink carries about 160 GB/s, and its NIC 400 Gb/s.
assumed:
  - The tokens are spread evenly. The GPU posts to its NIC itself, on all its thread blocks, and no message crosses a server to change rail.
notes:
  - DeepEP is not NCCL. The time for its kernel to start, sort its tokens and end is fitted, as one `launch` for both.

scenario:
  preset: dgx-h100
  topology: {servers: 16, inner_links: 8}
  software: {peer_to_peer: all, blocks: 132, peer_time: 0ns, simple: {launch: 40us, step: 0us}}
  traffic: {collective: all-to-all, algorithm: direct, pxn: false}

measured:
  - name: dispatch
    set: {traffic.size: 7585792B}
    fitted: true
    key: traffic.hosts
    measure: jobs.0.results.0.time_us
    unit: us
    points: {8: 77, 32: 155, 128: 192}
    mean_error: 10%
  - name: combine
    set: {traffic.size: 14680064B}
    fitted: true
    key: traffic.hosts
    measure: jobs.0.results.0.time_us
    unit: us
    points: {8: 114, 32: 273, 128: 369}
    mean_error: 10%
