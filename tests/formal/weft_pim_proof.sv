`include "tests/formal/weft_matching_rules.svh"
`include "tests/formal/weft_proof.svh"

// weft_pim makes a legal matching whatever its generators hold: they start with any value, and may be
// written at any time. It chooses at random, so it promises no bound on a wait.
module weft_pim_proof
  import weft_pkg::*;
  import weft_math_pkg::*;
#(
    parameter int unsigned Ports      = 3,
    parameter int unsigned Iterations = 2
) (
    input logic                        clk_i,
    input write_t                      write_i,
    input logic [7:0]                  iterations_i,
    input logic [Ports-1:0][Ports-1:0] requests_i     // [output][input]
);
  `WEFT_RESET_ONCE

  logic [Ports-1:0] matched;
  member_t [Ports-1:0] outputs;
  logic [Ports-1:0][Ports-1:0] pairs;

  weft_pim #(.Ports(Ports), .Iterations(Iterations)) pim (
      .matched_o(matched), .outputs_o(outputs), .*
  );

  weft_matching_rules #(.Ports(Ports)) rules (
      .iterations_i(iterations_i < 8'(Iterations) ? iterations_i : 8'(Iterations)),
      .matched_i   (matched),
      .outputs_i   (outputs),
      .pairs_o     (pairs),
      .*
  );

  `WEFT_COVER(the_last_input_beats_all_others, requests_i == '1 && pairs[0][Ports-1])
endmodule
