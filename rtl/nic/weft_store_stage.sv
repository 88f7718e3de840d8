// Hands each beat of a data packet to the host's receive buffer, a cycle after it comes.
module weft_store_stage
  import weft_pkg::*;
#(
    parameter int unsigned BeatBytes = 64
) (
    input  logic                   clk_i,
    input  logic                   rst_ni,
    input  framing_t               rx_i,
    input  logic [BeatBytes*8-1:0] rx_data_i,
    output framing_t               store_o,
    output logic [BeatBytes*8-1:0] store_data_o,
    output drained_t               unstored_o     // a packet ends that takes no room there
);
  header_t header;
  logic [3:0] lane, lane_q;
  logic is_data, is_data_q;

  assign header  = rx_data_i[$bits(header_t)-1:0];
  assign lane    = rx_i.first ? header.lane : lane_q;
  assign is_data = rx_i.first ? header.kind == KIND_DATA : is_data_q;

  assign unstored_o = '{lane: lane, valid: rx_i.valid && rx_i.last && !(is_data && rx_i.tail == TAIL_GOOD)};

  always_ff @(posedge clk_i) begin
    store_o <= rst_ni && rx_i.valid && is_data ? rx_i : '0;
    if (rx_i.valid) {store_data_o, lane_q, is_data_q} <= {rx_data_i, lane, is_data};
  end
endmodule
