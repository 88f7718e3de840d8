// Feedback-driven spraying: an acknowledged packet's entropy is cached for a later one, unless
// its path was slower than the connection's others. See docs/nic.md.
module weft_ant_sprayer
  import weft_pkg::*;
  import weft_nic_pkg::*;
(
    input  path_memory_t         paths_i,
    // Choosing.
    input  logic [15:0]          random_i,
    output logic                 probes_o,    // the packet takes a fresh path, whatever is cached
    // Learning.
    input  logic                 marked_i,
    input  logic [StampBits-1:0] trip_i,
    output logic                 caches_o,
    output logic [StampBits-1:0] mean_trip_o
);

  logic [StampBits:0] mean, trip;

  assign probes_o = paths_i.frozen == '0 && random_i % 16'(AntProbeEvery) == '0;

  assign trip        = {1'b0, trip_i};
  assign mean        = paths_i.mean_trip == '0 ? trip : {1'b0, paths_i.mean_trip};
  assign caches_o      = trip <= mean + (marked_i ? mean >> 2 : mean >> 1);
  assign mean_trip_o = StampBits'(mean - (mean >> 4) + (trip >> 4));

endmodule
