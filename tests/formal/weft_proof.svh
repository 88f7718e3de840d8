`ifndef WEFT_PROOF_SVH
`define WEFT_PROOF_SVH

`include "weft_assert.svh"

// What a cell may expect of its surroundings in every cycle out of reset.
`define WEFT_ASSUME(name, holds) \
  name: assume property (@(posedge clk_i) disable iff (!rst_ni) (holds));

// A state that some run must reach, or the assumptions have left too little to prove.
`define WEFT_COVER(name, holds) \
  name: cover property (@(posedge clk_i) disable iff (!rst_ni) (holds));

// Declares rst_ni, low in the first cycle. Every other register and memory starts with any value.
`define WEFT_RESET_ONCE \
  logic rst_ni = 1'b0; \
  always_ff @(posedge clk_i) rst_ni <= 1'b1;

`endif
