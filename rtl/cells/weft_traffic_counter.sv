// The packets, bytes and marks that have passed one port.
module weft_traffic_counter
  import weft_pkg::*;
(
    input  logic           clk_i,
    input  logic           rst_ni,
    input  logic           rx_i,
    input  header_t        rx_header_i,
    input  logic           tx_i,
    input  header_t        tx_header_i,
    output port_counters_t counters_o
);
  always_ff @(posedge clk_i) begin
    if (!rst_ni) begin
      counters_o <= '0;
    end else begin
      if (rx_i) begin
        counters_o.rx_packets <= counters_o.rx_packets + 48'd1;
        counters_o.rx_bytes   <= counters_o.rx_bytes + 48'(rx_header_i.length);
      end
      if (tx_i) begin
        counters_o.tx_packets <= counters_o.tx_packets + 48'd1;
        counters_o.tx_bytes   <= counters_o.tx_bytes + 48'(tx_header_i.length);
        counters_o.tx_marked  <= counters_o.tx_marked + 48'(tx_header_i.marked);
      end
    end
  end
endmodule
