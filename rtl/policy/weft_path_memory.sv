// One step of a connection's cached entropies: reuse the oldest, cache a new one, or note a time-out.
module weft_path_memory
  import weft_pkg::*;
  import weft_nic_pkg::*;
(
    input  path_memory_t paths_i,
    input  logic         reuse_i,
    input  logic [15:0]  fresh_i,
    output logic [15:0]  entropy_o,   // with none left: fresh_i or, while frozen, a used one
    output logic         has_cached_o,
    input  logic         cache_i,
    input  logic [15:0]  entropy_i,
    input  logic         time_out_i,
    output path_memory_t paths_o
);

  logic [2:0] free, used;

  assign free = paths_i.oldest + paths_i.count[2:0];
  assign used = 4'(paths_i.frozen[2:0]) < paths_i.stocked ? paths_i.frozen[2:0] : '0;

  assign has_cached_o = paths_i.count != '0 || (paths_i.frozen != '0 && paths_i.stocked != '0);

  always_comb begin
    paths_o   = paths_i;
    entropy_o = fresh_i;
    if (reuse_i) begin
      if (paths_i.count != '0) begin
        entropy_o = paths_i.cached[paths_i.oldest];
        paths_o.oldest += 3'd1;
        paths_o.count -= 4'd1;
      end else if (has_cached_o) begin
        entropy_o = paths_i.cached[used];
      end
      if (paths_i.frozen != '0) paths_o.frozen -= 1'b1;
    end

    if (cache_i) begin
      paths_o.cached[free] = entropy_i;
      if (paths_i.count == 4'(CachedEntropies)) paths_o.oldest += 3'd1;
      else paths_o.count += 4'd1;
      if (paths_i.stocked != 4'(CachedEntropies)) paths_o.stocked += 4'd1;
    end

    // A path may have failed. If not even the cached ones have worked since last time, try others.
    if (time_out_i) begin
      paths_o.heard = 1'b0;
      if (!paths_i.heard) begin
        paths_o.frozen = '0;
      end else if (paths_i.frozen == '0) begin
        paths_o.frozen = 13'(FrozenPackets) << paths_i.freezes;
        if (paths_i.freezes != 3'(MaxFreezes)) paths_o.freezes += 3'd1;
      end
    end
  end

endmodule
