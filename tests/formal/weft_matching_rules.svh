`include "tests/formal/weft_proof.svh"

// What any allocator owes: a matching, of pairs that were asked for, that grows with each iteration.
module weft_matching_rules
  import weft_math_pkg::*;
#(
    parameter int unsigned Ports = 4
) (
    input  logic                        clk_i,
    input  logic                        rst_ni,
    input  logic [7:0]                  iterations_i,  // those that are both built and asked for
    input  logic [Ports-1:0][Ports-1:0] requests_i,    // [output][input]
    input  logic [Ports-1:0]            matched_i,     // [input]
    input  member_t [Ports-1:0]         outputs_i,     // [input]
    output logic [Ports-1:0][Ports-1:0] pairs_o        // [output][input]
);
  logic [Ports-1:0] paired;  // [input]
  logic is_shared, could_grow;

  always_comb begin
    {paired, is_shared, could_grow} = '0;
    for (int out = 0; out < Ports; out++) begin
      for (int in = 0; in < Ports; in++) begin
        pairs_o[out][in] = matched_i[in] && outputs_i[in] == member_t'(out);
      end
      paired |= pairs_o[out];
      is_shared |= (pairs_o[out] & (pairs_o[out] - 1'b1)) != '0;
      could_grow |= pairs_o[out] == '0 && (requests_i[out] & ~matched_i) != '0;
    end
  end

  `WEFT_ASSERT(one_output_an_input, paired == matched_i)
  `WEFT_ASSERT(one_input_an_output, !is_shared)
  `WEFT_ASSERT(grants_only_requests, (pairs_o & ~requests_i) == '0)
  `WEFT_ASSERT(each_iteration_adds_a_pair, !could_grow || 8'($countones(matched_i)) >= iterations_i)

  `WEFT_COVER(matches_all_under_full_load, requests_i == '1 && matched_i == '1)
endmodule
