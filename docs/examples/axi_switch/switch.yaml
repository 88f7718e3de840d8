design:
  stands_for: switch
  file_list: files.f
  top: axis_switch
  parameters: {PORTS: 4, BYTES: 8}
  interface: axi4-stream
  ports:                      # clk, rst and m_axis_* are found by their names
    s_axis_tvalid: in_valid
    s_axis_tready: in_ready
    s_axis_tdata: in_data
    s_axis_tkeep: in_keep
    s_axis_tlast: in_last
    s_axis_tuser: in_error
    s_axis_tdest: in_port
  promises:
    bad_packets: passed
    latency_cycles: 1700      # 16 beats ahead in its FIFO, each behind three longest packets; then its own turn
topology: {kind: star, hosts: 4}
link: {rate: 40Gbps}
packet: {payload: 174B}       # so the largest is 256 B, or 32 beats
verify: {packets: 200}
traffic: {pattern: permutation, flow_size: 100kB}
