# A 51.2 Tb/s leaf: 64 ports of 800 Gb/s, and 150 MB of cells, with headroom on top. Tomahawk 5 has
# 165 MB of 254 B cells, by SONiC's configuration and tests; its 21.2 billion packets a second and
# 700 ns are from data sheets. No clock is published, so this is that of Trident 4 in SONiC. The
# cables, of 5 m, are assumed.
topology: {kind: star, hosts: 64}
link: {rate: 800Gbps, delay: 25ns}
switch: {shared_buffer: 150MB, cell: 256B, packet_rate: 21.2Gpps, latency: 700ns, clock: 1.35GHz}
