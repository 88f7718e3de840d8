`include "tests/formal/weft_proof.svh"

// weft_fifo against the plainest queue there is: a row of entries that shifts at each pop.
module weft_fifo_proof #(
    parameter int unsigned Width = 8,
    parameter int unsigned Depth = 4
) (
    input logic             clk_i,
    input logic             push_i,
    input logic [Width-1:0] data_i,
    input logic             pop_i
);
  typedef logic [$clog2(Depth):0] count_t;
  typedef logic [$clog2(Depth)-1:0] address_t;

  `WEFT_RESET_ONCE

  logic valid;
  logic [Width-1:0] data;
  logic [Depth-1:0][Width-1:0] row_q;
  count_t count_q, left;

  weft_fifo #(.Width(Width), .Depth(Depth)) fifo (.valid_o(valid), .data_o(data), .*);

  assign left = count_q - count_t'(pop_i);

  always_ff @(posedge clk_i) begin
    if (pop_i) row_q <= row_q >> Width;
    if (push_i) row_q[address_t'(left)] <= data_i;
    count_q <= rst_ni ? left + count_t'(push_i) : '0;
  end

  `WEFT_ASSUME(pops_what_is_there, !pop_i || count_q != '0)
  `WEFT_ASSUME(pushes_into_room, !push_i || left != count_t'(Depth))

  `WEFT_ASSERT(neither_loses_nor_invents, valid == (count_q != '0))
  `WEFT_ASSERT(shows_the_oldest, !valid || data == row_q[0])

  // Lemmas, which make the above inductive.
  `WEFT_ASSERT(pointers_count, fifo.write_q - fifo.read_q == count_q && count_q <= count_t'(Depth))
  for (genvar at = 0; at < Depth; at++) begin : gen_entry
    `WEFT_ASSERT(is_stored, count_t'(at) >= count_q ||
                 fifo.storage.ram.words[address_t'(fifo.read_q + count_t'(at))] == row_q[at])
  end

  `WEFT_COVER(pushes_and_pops_when_full, push_i && pop_i && count_q == count_t'(Depth))
  `WEFT_COVER(replaces_its_only_entry, push_i && pop_i && count_q == count_t'(1))
endmodule
