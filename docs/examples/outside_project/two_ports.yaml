topology: {kind: star, hosts: 2}
switch: {latency: 20ns, buffer: 16KiB}
