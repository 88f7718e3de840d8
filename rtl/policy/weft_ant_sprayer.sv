// Feedback-driven spraying: an acknowledged packet's entropy is cached for a later one, unless
// its path was slower than the connection's others. See docs/nic.md.
module weft_ant_sprayer
  import weft_pkg::*;
  import weft_nic_pkg::*;
(
    input  path_memory_t                   paths_i,
    input  logic                           marked_i,
    input  logic [StampBits-1:0]           trip_i,
    input  logic [$clog2(AntProbeGap)-1:0] draw_i,  // the low bits of the packet's entropy
    output logic                           caches_o,
    output logic [StampBits-1:0]           mean_trip_o,
    output logic [$clog2(AntProbeGap)-1:0] since_probe_o
);

  logic [StampBits:0] mean, trip;
  logic is_slow, is_due, probes;

  assign trip    = {1'b0, trip_i};
  assign mean    = paths_i.mean_trip == '0 ? trip : {1'b0, paths_i.mean_trip};
  assign is_slow = trip > mean + (marked_i ? mean >> 2 : mean >> 1);
  assign is_due  = paths_i.since_probe == '1;
  // Probes never replace a path that is quicker than the mean, so they even the queues out.
  assign probes  = is_due && trip >> 4 >= mean >> 4;

  assign caches_o      = !is_slow && !probes;
  assign mean_trip_o   = StampBits'(mean - (mean >> 4) + (trip >> 4));
  // A fixed gap could match the packets in flight, and always replace the same one.
  assign since_probe_o = probes ? draw_i : is_due ? paths_i.since_probe : paths_i.since_probe + 1'b1;

endmodule
