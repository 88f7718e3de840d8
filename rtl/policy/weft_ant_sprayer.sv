// Feedback-driven spraying: an acknowledged packet leaves a trail for a later one to follow, unless
// its path was slower than the connection's others. See docs/nic.md.
module weft_ant_sprayer
  import weft_pkg::*;
  import weft_nic_pkg::*;
(
    input  path_memory_t         paths_i,
    // Choosing.
    input  logic [15:0]          fresh_i,
    output logic [15:0]          entropy_o,
    output path_memory_t         after_choice_o,
    // Learning.
    input  header_t              ack_i,
    input  logic [StampBits-1:0] trip_i,
    output path_memory_t         after_ack_o
);
  logic [StampBits:0] mean, trip;
  logic [2:0] free;
  logic slow;

  always_comb begin
    after_choice_o = paths_i;
    entropy_o      = fresh_i;
    if (paths_i.count != '0) begin
      entropy_o             = paths_i.trails[paths_i.oldest];
      after_choice_o.oldest = paths_i.oldest + 3'd1;
      after_choice_o.count  = paths_i.count - 4'd1;
    end
  end

  assign trip = {1'b0, trip_i};
  assign mean = paths_i.mean_trip == '0 ? trip : {1'b0, paths_i.mean_trip};
  assign slow = trip > mean + (ack_i.mark_echo ? mean >> 2 : mean >> 1);
  assign free = paths_i.oldest + paths_i.count[2:0];

  always_comb begin
    after_ack_o           = paths_i;
    after_ack_o.mean_trip = StampBits'(mean - (mean >> 4) + (trip >> 4));
    if (!slow && paths_i.count != 4'(AntTrails)) begin
      after_ack_o.trails[free] = ack_i.entropy;
      after_ack_o.count        = paths_i.count + 4'd1;
    end
  end
endmodule
