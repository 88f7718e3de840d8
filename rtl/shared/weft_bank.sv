`include "weft_assert.svh"

// One bank of a shared memory. It keeps each packet whole, as a linked list of cells. One input writes
// to it while one output reads, a cell a cycle each. Outputs take turns, and a turn has a cycle for each
// cell of its packet.
//
// A read that catches up with the write of its own packet ends there. The output takes the later cells
// from the input, and they are not stored. So a packet that is cut through never holds a bank while
// it arrives.
module weft_bank
  import weft_pkg::*;
  import weft_math_pkg::*;
  import weft_shared_pkg::*;
#(
    parameter int unsigned Ports     = 4,
    parameter int unsigned CellBytes = 256,
    parameter int unsigned Cells     = 256
) (
    input  logic                   clk_i,
    input  logic                   rst_ni,
    input  bank_t                  number_i,
    // By input.
    input  logic [Ports-1:0]       starting_i,         // a packet of its comes in the next cycle
    input  bank_t                  bound_for_i[Ports],
    output member_t                writer_o,           // the last that was bound for it
    input  cell_write_t            write_i,            // these two from that input
    input  logic [CellBytes*8-1:0] data_i,
    output row_t                   row_o,              // of a cell, in the cycle after it came
    output row_t                   fill_o,             // cells, of the packets from first write to the end of their turn
    // By output.
    input  read_request_t          requests_i [Ports],
    output logic [Ports-1:0]       started_o,          // its request is being read
    output framing_t               framing_o,          // from the cycle after that
    output logic [CellBytes*8-1:0] data_o,
    output logic                   active_o
);
  typedef logic [$clog2(Cells)-1:0] address_t;
  typedef logic [$clog2(Cells+1)-1:0] count_t;
  typedef logic [index_bits(Ports)-1:0] port_t;

  // The list's tail is an empty cell, so a cell and the link to the next go in with one write.
  address_t tail_q, spare, first_row, address, address_q, next;
  cell_write_t write_q;
  logic [CellBytes*8-1:0] data_q;
  logic [Ports-1:0] claims, asking, later_q;
  port_t writer_q;
  count_t fill_q, turn_cells, turn_cells_q, cycles_left_q;
  logic is_busy_q, starts_q, ends, reads, valid_q, first_q, last, is_bad;
  logic is_following_q, caught_up, is_mid_packet_q, bypasses, bypasses_q, stores;

  always_comb begin
    claims = '0;
    if (starting_i != '0) begin
      for (int in = 0; in < Ports; in++) claims[in] = starting_i[in] && bound_for_i[in] == number_i;
    end
  end

  always_comb begin
    asking = '0;
    if (!is_busy_q) begin
      for (int out = 0; out < Ports; out++) asking[out] = requests_i[out].valid && requests_i[out].bank == number_i;
    end
  end

  always_comb begin
    {first_row, turn_cells} = '0;
    if (starts_q) begin
      for (int out = 0; out < Ports; out++) begin
        {first_row, turn_cells} |= started_o[out] ? {address_t'(requests_i[out].row), count_t'(requests_i[out].cells)} : '0;
      end
    end
  end

  assign writer_o  = member_t'(writer_q);
  assign ends      = cycles_left_q == count_t'(1);
  assign address   = starts_q ? first_row : valid_q ? next : address_q;
  // One cell may have been written as the read caught up. It is read only to free it.
  assign caught_up = is_following_q && !valid_q;
  assign reads     = starts_q || (is_following_q && (valid_q ? !last && next != tail_q : address_q != tail_q));
  assign bypasses  = is_mid_packet_q && (caught_up || bypasses_q);
  assign stores    = write_q.framing.valid && !bypasses;
  assign framing_o = valid_q ? '{tail: is_bad ? TAIL_BAD : TAIL_GOOD, last: last, first: first_q, valid: 1'b1} : '0;
  assign {row_o, fill_o, active_o} = {row_t'(tail_q), row_t'(fill_q), is_busy_q || valid_q};

  weft_ram #(.Width($bits(address_t) + 2 + CellBytes * 8), .Depth(Cells)) cells (
      .clk_i,
      .write_i        (stores),
      .write_address_i(tail_q),
      .write_data_i   ({spare, write_q.framing.tail != TAIL_GOOD, write_q.framing.last, data_q}),
      .read_i         (reads),
      .read_address_i (address),
      .read_data_o    ({next, is_bad, last, data_o})
  );

  weft_free_list #(.Depth(Cells), .FirstFree(1)) free_cells (
      .clk_i,
      .rst_ni,
      .take_i  (stores),
      .word_o  (spare),
      .mark_i  (1'b0),
      .rewind_i(1'b0),
      .give_i  (valid_q),
      .word_i  (address_q)
  );

  always_ff @(posedge clk_i) begin
    if (claims != '0) writer_q <= port_t'(member_of(set_t'(claims)));
    write_q <= write_i.bank == number_i ? write_i : '0;
    if (write_i.framing.valid && write_i.bank == number_i) data_q <= data_i;
    if (stores) tail_q <= spare;
    if (write_q.framing.valid) is_mid_packet_q <= !write_q.framing.last;
    bypasses_q <= bypasses && !write_q.framing.last;

    started_o <= Ports'(next_of(set_t'(asking), set_t'(later_q)));
    if (asking != '0) later_q <= Ports'(after_next_of(set_t'(asking), set_t'(later_q)));
    {starts_q, is_busy_q} <= {asking != '0, asking != '0 || (is_busy_q && !ends)};
    {valid_q, first_q, address_q} <= {reads, starts_q, address};
    is_following_q <= starts_q || (is_following_q && valid_q && !last);
    cycles_left_q  <= starts_q ? turn_cells : cycles_left_q - count_t'(cycles_left_q != '0);
    if (starts_q) turn_cells_q <= turn_cells;
    fill_q <= fill_q + (write_q.framing.first ? count_t'(write_q.cells) : '0) - (ends ? turn_cells_q : '0);

    if (!rst_ni) begin
      {writer_q, write_q.framing, tail_q, is_mid_packet_q, fill_q} <= '0;
      {started_o, later_q, starts_q, is_busy_q, is_following_q, valid_q, cycles_left_q} <= '0;
    end
  end

  `WEFT_ASSERT(has_one_writer, (claims & (claims - 1'b1)) == '0)
  `WEFT_ASSERT(starts_at_a_written_cell, !starts_q || first_row != tail_q)
  `WEFT_ASSERT(reads_within_a_turn, !starts_q || !(is_following_q || valid_q))
  `WEFT_ASSERT(holds_what_it_reads, !ends || fill_q >= turn_cells_q)
endmodule
