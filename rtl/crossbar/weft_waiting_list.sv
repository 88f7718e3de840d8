`include "weft_assert.svh"

// Which of an input's queues may ask for the crossbar: all that hold a forwardable packet or, in
// FIFO mode, only the queue of each lane's oldest.
module weft_waiting_list
  import weft_math_pkg::*;
  import weft_crossbar_pkg::*;
#(
    parameter int unsigned Ports   = 4,
    parameter int unsigned Lanes   = 2,
    parameter int unsigned Packets = 16
) (
    input  logic                        clk_i,
    input  logic                        rst_ni,
    input  logic                        fifo_i,
    input  queue_t                      add_i,
    input  queue_t                      remove_i,
    output logic [Ports-1:0][Lanes-1:0] waiting_o
);
  typedef logic [$clog2(Ports)-1:0] port_t;
  typedef logic [$clog2(Ports * Lanes)-1:0] index_t;
  typedef logic [$clog2(Packets):0] count_t;

  count_t counts_q[Ports * Lanes];  // meaningful only where occupied
  logic [Ports*Lanes-1:0] occupied_q;
  index_t added, removed;
  logic [Lanes-1:0] has_oldest;
  port_t oldest[Lanes];

  assign added   = index_t'(32'(add_i.port) * Lanes + 32'(add_i.lane));
  assign removed = index_t'(32'(remove_i.port) * Lanes + 32'(remove_i.lane));

  always_ff @(posedge clk_i) begin
    if (!rst_ni) begin
      occupied_q <= '0;
    end else if (!(add_i.valid && remove_i.valid && added == removed)) begin
      if (add_i.valid) begin
        counts_q[added]   <= occupied_q[added] ? counts_q[added] + 1'b1 : count_t'(1);
        occupied_q[added] <= 1'b1;
      end
      if (remove_i.valid) begin
        counts_q[removed]   <= counts_q[removed] - 1'b1;
        occupied_q[removed] <= counts_q[removed] != count_t'(1);
      end
    end
  end

  for (genvar lane = 0; lane < Lanes; lane++) begin : gen_order
    weft_fifo #(.Width($bits(port_t)), .Depth(Packets)) order (
        .clk_i,
        .rst_ni,
        .push_i (fifo_i && add_i.valid && add_i.lane == 4'(lane)),
        .data_i (port_t'(add_i.port)),
        .pop_i  (fifo_i && remove_i.valid && remove_i.lane == 4'(lane)),
        .valid_o(has_oldest[lane]),
        .data_o (oldest[lane])
    );
  end

  always_comb begin
    waiting_o = fifo_i ? '0 : occupied_q;
    for (int lane = 0; lane < Lanes; lane++) begin
      if (has_oldest[lane]) waiting_o[oldest[lane]][lane] = 1'b1;
    end
  end

  `WEFT_ASSERT(removes_what_waits, !remove_i.valid || occupied_q[removed])
endmodule
