`include "tests/formal/weft_proof.svh"

// The credit loop of one link: weft_credit_counter, a wire, a buffer, weft_credit_returner and a wire
// back. Cells may stay in each for any time. The wire back brings any total from the last that it
// brought to the newest, so it may delay or lose credits.
module weft_credit_proof
  import weft_pkg::*;
  import weft_math_pkg::*;
#(
    parameter  int unsigned Lanes     = 3,
    parameter  int unsigned DataLanes = 2,  // the others are for control
    parameter  int unsigned Reserve   = 2, Own = 1, Shared = 1, Control = 3,  // cells
    localparam int unsigned Most      = Reserve + Own + Shared > Control ? Reserve + Own + Shared : Control,
    localparam type         lane_t    = logic [index_bits(Lanes)-1:0],
    localparam type         length_t  = logic [$clog2(64*Reserve+1)-1:0],
    localparam type         cells_t   = logic [$clog2(Most+1)-1:0]
) (
    input logic               clk_i,
    input logic               charge_i, free_i, hear_i,
    input lane_t              charge_lane_i, free_lane_i, hear_lane_i,
    input length_t            length_i,
    input cells_t [Lanes-1:0] landing_i,  // in the buffer
    input cells_t             freed_i,
    input cells_t             lag_i       // of the total that is heard, behind the newest
);
  typedef logic [CreditBits-1:0] total_t;
  typedef logic [$bits(cells_t)+$clog2(Lanes)+1:0] sum_t;

  localparam cell_size_t Cell = '{bytes: 64, reciprocal: 2 ** 26};
  localparam register_e Targets[6] = '{REGISTER_PEER_RESERVE, REGISTER_PEER_OWN, REGISTER_PEER_SHARED,
      REGISTER_PEER_CONTROL_LIMIT, REGISTER_PEER_CELL, REGISTER_PEER_FLOW_CONTROL};
  localparam logic [63:0] Values[6] = '{64'(Reserve), 64'(Own), 64'(Shared),
      64'(Control) - 64'(Reserve), Cell, 64'(FLOW_CONTROL_CREDIT)};

  `WEFT_RESET_ONCE

  logic [2:0] step_q;  // of the six writes that set the counter up
  logic runs;
  logic [Lanes-1:0] open, allowed_q;
  credit_t returned, heard;
  total_t [Lanes-1:0] newest_q, newest;
  cells_t [Lanes-1:0] flying_q, held_q, returning_q;
  sum_t [Lanes-1:0] used, charged;

  // Whether the buffer has room for so many cells on each lane.
  function automatic logic fits(sum_t [Lanes-1:0] usage);
    sum_t borrowed = '0;
    for (int lane = 0; lane < Lanes; lane++) begin
      if (usage[lane] > sum_t'(lane < DataLanes ? Most : Control)) return 1'b0;
      if (lane < DataLanes && usage[lane] > sum_t'(Reserve + Own)) borrowed += usage[lane] - sum_t'(Reserve + Own);
    end
    return borrowed <= sum_t'(Shared);
  endfunction

  assign runs  = step_q == 6;
  assign heard = '{total: newest[hear_lane_i] - total_t'(lag_i), lane: 4'(hear_lane_i), valid: hear_i};

  weft_credit_counter #(.Lanes(Lanes)) counter (
      .write_i(runs ? '0 : {10'd0, Values[step_q], 16'd0, Targets[step_q], 1'b1}), .port_i('0),
      .control_lanes_i({Lanes{1'b1}} << DataLanes), .credit_i(heard), .lane_i(4'(charge_lane_i)),
      .length_i(16'(length_i)), .open_o(open), .*
  );

  weft_credit_returner #(.Lanes(Lanes)) returner (
      .lane_i(4'(free_lane_i)), .cells_i(total_t'(freed_i)), .credit_o(returned), .*
  );

  always_ff @(posedge clk_i) {step_q, allowed_q} <= !rst_ni ? '0 : runs ? {step_q, open} : {step_q + 3'd1, Lanes'(0)};

  `WEFT_ASSUME(names_lanes, 32'(charge_lane_i) < Lanes && 32'(free_lane_i) < Lanes && 32'(hear_lane_i) < Lanes)
  `WEFT_ASSUME(sends_on_an_open_lane, !charge_i || (allowed_q[charge_lane_i] && 32'(length_i) <= 64 * Reserve))
  `WEFT_ASSUME(frees_what_is_held, !free_i || (runs && freed_i <= held_q[free_lane_i]))
  `WEFT_ASSUME(totals_keep_their_order, !hear_i || (runs && lag_i <= returning_q[hear_lane_i]))

  `WEFT_ASSERT(the_buffer_is_never_overdrawn, fits(used))

  for (genvar lane = 0; lane < Lanes; lane++) begin : gen_lane
    localparam sum_t [Lanes-1:0] Largest = (Lanes * $bits(sum_t))'(Reserve) << lane * $bits(sum_t);
    cells_t sent, freed;

    assign sent          = charge_i && charge_lane_i == lane ? cells_t'((16'(length_i) + 16'd63) >> 6) : '0;
    assign freed         = free_i && free_lane_i == lane ? freed_i : '0;
    assign newest[lane]  = returned.valid && returned.lane == lane ? returned.total : newest_q[lane];
    assign used[lane]    = sum_t'(flying_q[lane]) + sum_t'(held_q[lane]) + sum_t'(returning_q[lane]);
    assign charged[lane] = used[lane] + sum_t'(sent);

    always_ff @(posedge clk_i) begin
      flying_q[lane]    <= rst_ni ? flying_q[lane] + sent - landing_i[lane] : '0;
      held_q[lane]      <= rst_ni ? held_q[lane] + landing_i[lane] - freed : '0;
      returning_q[lane] <= rst_ni ? (hear_i && hear_lane_i == lane ? lag_i : returning_q[lane]) + freed : '0;
      newest_q[lane]    <= rst_ni ? newest[lane] : total_t'(FirstCreditTotal);
    end

    `WEFT_ASSUME(lands_what_was_sent, landing_i[lane] <= flying_q[lane])

    `WEFT_ASSERT(cells_are_conserved, counter.sent_q[lane] - counter.freed_q[lane] == total_t'(used[lane]))
    `WEFT_ASSERT(returns_all_that_is_freed, newest[lane] - counter.freed_q[lane] == total_t'(returning_q[lane]))
    `WEFT_ASSERT(is_open_if_a_packet_fits, !runs || open[lane] == fits(charged + Largest))
    `WEFT_ASSERT(is_open_when_all_is_back, !runs || charged != '0 || open[lane])

    // Lemmas, here and below, which make the above inductive.
    `WEFT_ASSERT(tells_its_total, newest[lane] == returner.totals_q[lane])
    `WEFT_ASSERT(stays_open, !allowed_q[lane] || fits(used + Largest))
  end

  `WEFT_ASSERT(starts_idle, runs || (step_q < 6 && {used, allowed_q} == '0))
  `WEFT_ASSERT(is_set_up, (6'h3f << step_q | {counter.uses_credit_q, counter.size_q == Cell,
               32'(counter.control_limit_q) == Control - Reserve, 32'(counter.shared_q) == Shared,
               32'(counter.own_q) == Own, 32'(counter.reserve_q) == Reserve}) == '1)

  `WEFT_COVER(all_is_back_after_the_wrap, !counter.freed_q[0][CreditBits-1] && used == '0)
  `WEFT_COVER(one_lane_takes_the_pool, 32'(held_q[0]) == Reserve + Own + Shared && open[1:0] == 2'b10)
endmodule
