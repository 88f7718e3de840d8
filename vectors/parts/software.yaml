# What NCCL costs on each generation of GPU. "NCCL" is its tuning model (src/graph/tuning.cc, version
# 2.30.7). "Fitted" is to the table of an all-gather on eight H100s; see docs/machines.md.

nccl-hopper:
  gpu: hopper
  blocks: 24            # NCCL: twice the 12 rings that it finds
  reduce_rate: 3200GB/s # about the rate of the GPU's memory, for one more operand
  proxy_time: 1us       # NCCL's usual overhead for a post
  # A step is NCCL's latency on NVLink, less the 0.25 us that the fabric takes. A proxy's latency is
  # NCCL's for a tree on the network, less the step, the proxy's time and 1.1 us of fabric.
  ll:
    launch: 5.5us       # fitted
    step: &ll_step 0.35us
    block_rate: 10GB/s  # fitted
    efficiency: 0.5
    proxy_latency: &ll_proxy 2.55us
    proxy_rate: 5.6GB/s # NCCL: 45 GB/s for 8 NICs
  ll128:
    launch: 12.3us      # NCCL's base latency, less the last step
    step: &ll128_step 1.65us
    block_rate: 18.35GB/s # NCCL: 36.7 GB/s for each ring of two blocks
    efficiency: 0.9375
    proxy_latency: &ll128_proxy 4.75us
  simple:
    launch: 5.25us      # NCCL's base latency, less the last step
    step: &simple_step 3.15us
    block_rate: 28GB/s  # assumed: 16 blocks must fill NVLink, as they do between servers
    efficiency: 1
    proxy_latency: &simple_proxy 8.75us
  # NCCL: 25 us, less what the fabric takes; its blocks; and its efficiency.
  nvls: {launch: &nvls_launch 24.5us, blocks: 16, efficiency: 0.85}

# Times are Hopper's. Rates are NCCL's or, for LL, Hopper's in the ratio of NCCL's limits.
nccl-ampere:
  gpu: ampere
  blocks: 24
  reduce_rate: 2000GB/s
  proxy_time: 1us
  ll: {launch: 5.5us, step: *ll_step, block_rate: 6.2GB/s, efficiency: 0.5, proxy_latency: *ll_proxy, proxy_rate: 2.8GB/s}
  ll128: {launch: 12.3us, step: *ll128_step, block_rate: 10GB/s, efficiency: 0.9375, proxy_latency: *ll128_proxy}
  simple: {launch: 5.25us, step: *simple_step, block_rate: 12GB/s, efficiency: 1, proxy_latency: *simple_proxy}

# Likewise. Its memory is faster than the most that a rate can be.
nccl-blackwell:
  gpu: blackwell
  blocks: 32
  reduce_rate: 3200GB/s
  proxy_time: 1us
  ll: {launch: 5.5us, step: *ll_step, block_rate: 15GB/s, efficiency: 0.5, proxy_latency: *ll_proxy, proxy_rate: 11.2GB/s}
  ll128: {launch: 12.3us, step: *ll128_step, block_rate: 20GB/s, efficiency: 0.9375, proxy_latency: *ll128_proxy}
  simple: {launch: 5.25us, step: *simple_step, block_rate: 35GB/s, efficiency: 1, proxy_latency: *simple_proxy}
  nvls: {launch: *nvls_launch, blocks: 24, efficiency: 0.74}
