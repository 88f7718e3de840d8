# What NCCL costs on each generation of GPU. "NCCL" is its tuning model (src/graph/tuning.cc, version
# 2.30.7). "Fitted" is to an all-gather on 2, 4 and 8 GPUs of that generation; see docs/machines.md.

nccl-hopper:
  gpu: hopper
  blocks: 24            # NCCL: twice the 12 rings that it finds
  reduce_rate: 3200GB/s # about the rate of the GPU's memory, for one more operand
  proxy_time: 1us       # NCCL's usual overhead for a post
  peer_time: &peer 282ns # fitted to an all-to-all on 8 H100s, up to 16 MiB
  # A proxy's latency is NCCL's for a tree on the network, less its step on NVLink, the proxy's time
  # and 0.85 us more of fabric.
  ll:
    launch: &hopper 4.08us # these three are fitted
    step: 504ns
    block_rate: 9.98GB/s
    efficiency: 0.5
    proxy_latency: &ll_proxy 2.55us
    proxy_rate: 5.6GB/s # NCCL: 45 GB/s for 8 NICs
  ll128:
    launch: *hopper
    step: &ll128_step 1.82us # fitted
    block_rate: 18.35GB/s # NCCL: 36.7 GB/s for each ring of two blocks
    efficiency: 0.9375
    proxy_latency: &ll128_proxy 4.75us
  simple:
    launch: *hopper
    step: 2.91us        # fitted
    block_rate: 28GB/s  # assumed: 16 blocks must fill NVLink, as they do between servers
    efficiency: 1
    proxy_latency: &simple_proxy 8.75us
  # NCCL: 25 us, less what the fabric takes; its blocks; and its efficiency.
  nvls: {launch: &nvls_launch 24.5us, blocks: 16, efficiency: 0.85}

# The launch, the steps and LL's block_rate are fitted. The other rates are NCCL's limits.
nccl-ampere:
  gpu: ampere
  blocks: 24
  reduce_rate: 2000GB/s
  proxy_time: 1us
  peer_time: *peer
  ll: {launch: &ampere 8.14us, step: 403ns, block_rate: 4.09GB/s, efficiency: 0.5, proxy_latency: *ll_proxy, proxy_rate: 2.8GB/s}
  ll128: {launch: *ampere, step: 2.66us, block_rate: 10GB/s, efficiency: 0.9375, proxy_latency: *ll128_proxy}
  simple: {launch: *ampere, step: 4.74us, block_rate: 12GB/s, efficiency: 1, proxy_latency: *simple_proxy}

# Likewise, but LL128's step is Hopper's: only one point of the table has that protocol. Its memory is
# faster than the most that a rate can be.
nccl-blackwell:
  gpu: blackwell
  blocks: 32
  reduce_rate: 3200GB/s
  proxy_time: 1us
  peer_time: *peer
  ll: {launch: &blackwell 6.77us, step: 927ns, block_rate: 9.56GB/s, efficiency: 0.5, proxy_latency: *ll_proxy, proxy_rate: 11.2GB/s}
  ll128: {launch: *blackwell, step: *ll128_step, block_rate: 20GB/s, efficiency: 0.9375, proxy_latency: *ll128_proxy}
  simple: {launch: *blackwell, step: 3.39us, block_rate: 35GB/s, efficiency: 1, proxy_latency: *simple_proxy}
  nvls: {launch: *nvls_launch, blocks: 24, efficiency: 0.74}
