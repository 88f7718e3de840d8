`include "tests/formal/weft_proof.svh"

// weft_lane_arbiter chooses one candidate, and starves none if costs are not zero.
//
// A lane owes at most one largest packet at its own cost, and a rival is chosen only while it owes no
// more. So while the lane waits, a rival starts a packet only if those that it has had so far cost no
// more than that. Each costs something, so they are few.
module weft_lane_arbiter_proof
  import weft_math_pkg::*;
#(
    parameter int unsigned Lanes      = 3,
    parameter int unsigned LengthBits = 2,
    parameter int unsigned CostBits   = 2
) (
    input logic                           clk_i,
    input logic [Lanes-1:0][CostBits-1:0] costs_i,       // in reset
    input logic [Lanes-1:0]               candidates_i,
    input logic                           grant_i,       // the chosen lane gets the output
    input logic                           charge_i,      // some time later its header crosses
    input logic [LengthBits-1:0]          length_i,
    input logic [index_bits(Lanes)-1:0]   watched_i,     // in reset: any lane, and any rival
    input logic [index_bits(Lanes)-1:0]   rival_i
);
  typedef logic [index_bits(Lanes)-1:0] lane_t;
  typedef logic [LengthBits+CostBits:0] debt_t;

  `WEFT_RESET_ONCE

  logic [Lanes-1:0][CostBits-1:0] costs_q;
  logic [Lanes-1:0][15:0] costs;
  logic [Lanes-1:0] chosen;
  lane_t watched_q, rival_q, granted_q;
  logic unpaid_q, waits, passed_over_q, overtakes;
  debt_t spent_q, spent, most;  // by the rival, while the watched lane has waited

  for (genvar lane = 0; lane < Lanes; lane++) begin : gen_cost
    assign costs[lane] = 16'(costs_q[lane]);
  end

  weft_lane_arbiter #(.Lanes(Lanes)) arbiter (
      .costs_i(costs), .lane_i(4'(granted_q)), .length_i(16'(length_i)), .chosen_o(chosen), .*
  );

  assign waits     = candidates_i[watched_q] && !(grant_i && chosen[watched_q]);
  assign overtakes = waits && grant_i && chosen[rival_q];
  assign most      = debt_t'({LengthBits{1'b1}}) * debt_t'(costs_q[watched_q]);
  assign spent     = spent_q + (charge_i && passed_over_q && granted_q == rival_q ?
                                debt_t'(length_i) * debt_t'(costs_q[rival_q]) : '0);

  always_ff @(posedge clk_i) begin
    if (grant_i) granted_q <= lane_t'(lowest(set_t'(chosen)));
    unpaid_q      <= grant_i || (unpaid_q && !charge_i);
    passed_over_q <= waits && (grant_i || passed_over_q);
    spent_q       <= waits ? spent : '0;
    if (!rst_ni) {unpaid_q, passed_over_q, spent_q} <= '0;
    if (!rst_ni) {costs_q, watched_q, rival_q} <= {costs_i, watched_i, rival_i};
  end

  `WEFT_ASSUME(watches_lanes, 32'(watched_q) < Lanes && 32'(rival_q) < Lanes)
  `WEFT_ASSUME(charges_what_was_granted, !charge_i || unpaid_q)
  `WEFT_ASSUME(grants_one_at_a_time, !grant_i || (chosen != '0 && (!unpaid_q || charge_i)))

  `WEFT_ASSERT(chooses_one, (chosen & (chosen - 1'b1)) == '0 && (chosen == '0) == (candidates_i == '0))
  `WEFT_ASSERT(chooses_a_candidate, (chosen & ~candidates_i) == '0)
  `WEFT_ASSERT(starves_none, !overtakes || spent <= most)

  // Lemmas, which make the above inductive.
  logic [Lanes-1:0][31:0] debts;

  assign debts = arbiter.debts_q;

  `WEFT_ASSERT(owes_one_packet, debts[watched_q] <= 32'(most))
  `WEFT_ASSERT(debts_are_small, (debts & {Lanes{32'hffffffff << LengthBits + CostBits}}) == '0)
  `WEFT_ASSERT(gains_as_rivals_spend, 32'(spent_q) + debts[watched_q] <= 32'(most) + debts[rival_q])
  `WEFT_ASSERT(the_granted_owes_less, !unpaid_q || (32'(granted_q) < Lanes && (passed_over_q ?
               granted_q != watched_q && debts[granted_q] <= debts[watched_q] : spent_q == '0)))

  `WEFT_COVER(the_bound_is_tight, overtakes && spent == most && costs_q[watched_q] == '1)
endmodule
