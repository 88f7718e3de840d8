// One register between a NIC's port and its link. It names each beat of a data packet to the host's
// send buffer, and keeps what that answers in place of all but the header.
module weft_fetch_stage
  import weft_pkg::*;
#(
    parameter int unsigned BeatBytes = 64
) (
    input  logic                   clk_i,
    input  logic                   rst_ni,
    input  framing_t               cut_i,
    input  logic [BeatBytes*8-1:0] cut_data_i,
    output logic                   take_cut_o,
    output fetch_t                 fetch_o,
    input  logic [BeatBytes*8-1:0] fetch_data_i,
    output framing_t               tx_o,
    output logic [BeatBytes*8-1:0] tx_data_o,
    input  logic                   tx_ready_i
);
  header_t header;
  fetch_t next_q;

  assign header     = cut_data_i[$bits(header_t)-1:0];
  assign take_cut_o = !tx_o.valid || tx_ready_i;

  always_comb begin
    fetch_o = next_q;
    if (cut_i.first) begin
      fetch_o = '{
          beat: '0, serial: header.serial, message: header.message,
          connection: header.reply_connection, valid: header.kind == KIND_DATA
      };
    end
    if (!cut_i.valid) fetch_o = '0;
  end

  always_ff @(posedge clk_i) begin
    if (take_cut_o) tx_o <= cut_i;
    if (take_cut_o && cut_i.valid) begin
      tx_data_o <= fetch_o.valid ? fetch_data_i : cut_data_i;
      if (cut_i.first) tx_data_o[$bits(header_t)-1:0] <= header;
      next_q      <= fetch_o;
      next_q.beat <= fetch_o.beat + 1'b1;
    end
    if (!rst_ni) tx_o <= '0;
  end
endmodule
