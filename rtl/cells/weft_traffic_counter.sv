// The packets, bytes and marks that have passed one port.
module weft_traffic_counter
  import weft_pkg::*;
  import weft_math_pkg::*;
(
    input  logic           clk_i,
    input  logic           rst_ni,
    input  write_t         write_i,
    input  logic           rx_i,
    input  header_t        rx_header_i,
    input  logic           tx_i,
    input  header_t        tx_header_i,
    output port_counters_t counters_o
);
  always_ff @(posedge clk_i) begin
    if (!rst_ni) begin
      counters_o <= '0;
    end else if (writes(write_i, REGISTER_COUNTERS, '0)) begin
      counters_o <= {5{write_i.value[CounterBits-1:0]}};
    end else begin
      if (rx_i) begin
        counters_o.rx_packets <= counters_o.rx_packets + 1'b1;
        counters_o.rx_bytes   <= counters_o.rx_bytes + CounterBits'(rx_header_i.length);
      end
      if (tx_i) begin
        counters_o.tx_packets <= counters_o.tx_packets + 1'b1;
        counters_o.tx_bytes   <= counters_o.tx_bytes + CounterBits'(tx_header_i.length);
        counters_o.tx_marked  <= counters_o.tx_marked + CounterBits'(tx_header_i.marked);
      end
    end
  end
endmodule
