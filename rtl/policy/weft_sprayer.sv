// Gives each packet the entropy that switches hash into a path.
module weft_sprayer
  import weft_pkg::*;
  import weft_math_pkg::*;
  import weft_nic_pkg::*;
(
    input  logic                 clk_i,
    input  write_t               write_i,
    input  nic_settings_t        settings_i,
    input  path_memory_t         paths_i,
    input  logic [15:0]          own_entropy_i,
    // At most one of these four.
    input  logic                 choose_i,
    input  logic                 learn_i,
    input  logic                 trimmed_i,
    input  logic                 time_out_i,
    input  header_t              ack_i,
    input  logic [StampBits-1:0] trip_i,
    output path_memory_t         paths_o,
    output logic [15:0]          entropy_o   // two cycles after the choice
);

  logic [31:0] random_q, drawn_q;  // the next draw, and the last
  logic [15:0] reused, offset_q;
  logic [2:1][15:0] base_q;
  logic [StampBits-1:0] mean_trip;
  logic [$clog2(AntProbeGap)-1:0] since_probe;
  path_memory_t paths;
  path_bitmap_t bitmap;
  member_t clean_path, path_q, last_path_q;
  logic is_fresh_q, is_ant, has_bitmap, ant_caches, has_cached;

  assign is_ant = settings_i.spray == SPRAY_CODE_ANT;
  assign has_bitmap = settings_i.spray inside {SPRAY_CODE_BITMAP, SPRAY_CODE_MIXED};

  weft_ant_sprayer ant (
      .marked_i     (ack_i.mark_echo),
      .draw_i       (ack_i.entropy[$clog2(AntProbeGap)-1:0]),
      .caches_o     (ant_caches),
      .mean_trip_o  (mean_trip),
      .since_probe_o(since_probe),
      .*
  );

  weft_path_bitmap turns (
      .bitmap_i   (paths_i.bitmap),
      .last_i     (last_path_q),
      .take_i     (choose_i && has_bitmap && !has_cached),
      .path_o     (clean_path),
      .penalty_i  (!has_bitmap ? '0 : trimmed_i ? 3'(TrimPenalty) : 3'(learn_i && ack_i.mark_echo)),
      .path_i     (6'(ack_i.entropy - own_entropy_i)),
      .bitmap_o   (bitmap)
  );

  // REPS needs no more than this: an entropy that comes back unmarked is used again.
  weft_path_memory memory (
      .reuse_i   (choose_i),
      .fresh_i    (own_entropy_i),
      .entropy_o  (reused),
      .has_cached_o(has_cached),
      .cache_i      (learn_i && settings_i.spray != SPRAY_CODE_BITMAP &&
                   (is_ant ? ant_caches : !ack_i.mark_echo)),
      .entropy_i  (ack_i.entropy),
      .paths_o    (paths),
      .*
  );

  always_comb begin
    paths_o        = paths;
    paths_o.bitmap = bitmap;
    if (learn_i) {paths_o.heard, paths_o.mean_trip, paths_o.since_probe} = {1'b1, mean_trip, since_probe};
  end

  // An entropy is a cached one, or the connection's own plus a path of the bitmap or a random number.
  logic is_blind;

  assign is_blind  = settings_i.spray == SPRAY_CODE_OBLIVIOUS;
  assign entropy_o = base_q[2] + offset_q;

  always_ff @(posedge clk_i) begin
    base_q     <= {base_q[1], is_blind || settings_i.spray == SPRAY_CODE_NONE ? own_entropy_i : reused};
    is_fresh_q <= is_blind || (settings_i.spray != SPRAY_CODE_NONE && !has_bitmap && !has_cached);
    last_path_q <= settings_i.entropies - 16'd1 < 16'(BitmapPaths) ? 6'(settings_i.entropies - 16'd1) : '1;
    {path_q, drawn_q} <= {clean_path, random_q};
    offset_q <= !is_fresh_q ? 16'(path_q) :
                settings_i.entropies == '0 ? drawn_q[31:16] : 16'(scale(drawn_q, 32'(settings_i.entropies)));

    if (writes(write_i, REGISTER_SPRAY_SEED, '0)) random_q <= xorshift(write_i.value[31:0]);
    else if (choose_i) random_q <= xorshift(random_q);
  end
endmodule
