design:
  stands_for: S0
  file_list: ../../docs/examples/axi_switch/files.f
  sources: flit_switch.sv
  top: flit_switch
  parameters: {PORTS: Ports}
  tie: {lazy: 0, lost: 0}
  ports:
    rst_ni: "!raw_reset"
    rx_i.valid: rx_valid
    rx_i.first: rx_first
    rx_i.last: rx_last
    rx_i.tail: rx_bad
    rx_data_i: rx_data
    credit_o.valid: freed_valid
    credit_o.total: freed_total
    tx_o.valid: tx_valid
    tx_o.first: tx_first
    tx_o.last: tx_last
    tx_o.tail: tx_bad
    tx_data_o: tx_data
    tx_ready_i: tx_ready
    credit_i.valid: credit_valid
    credit_i.total: credit_total
topology: {kind: star, hosts: 3}
link: {delay: 20ns}
packet: {payload: 430B}
switch: {buffer: 2KiB}
verify: {cases: 40, peer_buffer: 1KiB}
traffic: {pattern: incast, flow_size: 20kB}
