`include "weft_assert.svh"

// One input of a shared memory. It sends each cell to its packet's bank, and keeps only a descriptor:
// in a linked list for each output and lane, which is this input's part of that output's queue.
//
// Counted as in the intake: in 8 a cell goes to its bank, in 9 it is written, and in 10 the descriptor is.
module weft_shared_input
  import weft_pkg::*;
  import weft_math_pkg::*;
  import weft_crossbar_pkg::*;
  import weft_shared_pkg::*;
#(
    parameter int unsigned Ports       = 4,
    parameter int unsigned Lanes       = 2,
    parameter int unsigned CellBytes   = 256,
    parameter int unsigned Banks       = 12,
    parameter int unsigned BankCells   = 256,
    parameter int unsigned Descriptors = 256,
    parameter int unsigned DelaySlots  = 16
) (
    input  logic                        clk_i,
    input  logic                        rst_ni,
    input  logic [31:0]                 now_i,
    input  logic [31:0]                 delay_i,
    // The intake and the banks.
    input  bank_t                       bank_i,        // in cycle 6
    output bank_t                       bound_for_o,   // in 7
    input  kept_t                       kept_i,
    output cell_write_t                 write_o,
    input  row_t                        rows_i[Banks],
    output addition_t                   ready_o,       // it may leave
    // The scheduler.
    output logic [Lanes-1:0][Ports-1:0] waiting_o,
    output logic [Lanes-1:0][Ports-1:0] asking_o,
    input  logic [Lanes-1:0][Ports-1:0] matched_i,
    input  queue_t                      grant_i,
    output descriptor_t                 descriptor_o,  // a cycle later
    output release_t                    release_o,     // and a cycle after that
    output logic                        active_o,
    output wake_t                       wake_o
);
  localparam int unsigned Queues = Ports * Lanes;

  typedef logic [index_bits(Queues)-1:0] index_t;

  // Only the bits that these sizes need are stored.
  typedef struct packed {
    logic [$clog2(CellBytes)-1:0]             unused_bytes;
    logic [$clog2(65535 / CellBytes + 1)-1:0] cells;
    logic [$clog2(BankCells)-1:0]             row;
    logic [index_bits(Banks)-1:0]             bank;
  } stored_t;

  function automatic index_t index_of(queue_t queue);
    return index_t'(32'(queue.port) * Lanes + 32'(queue.lane));
  endfunction

  stored_t [10:9] stored_q;
  stored_t read;
  queue_t [10:9] queue_q;
  queue_t delayed;
  bank_t bank_q;
  logic [$bits(read.cells)-1:0] delayed_cells;
  logic [3:0] granted_lane_q;
  logic due, has_read, unused_delaying, unused_popping, unused_is_newest;

  assign write_o = '{cells: kept_i.beats, bank: bank_q, framing: kept_i.framing};

  weft_packet_buffer #(.Width($bits(stored_t)), .Depth(Descriptors), .Queues(Queues)) descriptors (
      .clk_i,
      .rst_ni,
      .push_i      (queue_q[10].valid),
      .push_queue_i(index_of(queue_q[10])),
      .data_i      (stored_q[10]),
      .first_i     (1'b1),
      .scrap_i     (1'b0),
      .pop_i       (grant_i.valid),
      .pop_queue_i (index_of(grant_i)),
      .popping_o   (unused_popping),
      .is_newest_o (unused_is_newest),
      .valid_o     (has_read),
      .data_o      (read)
  );

  assign descriptor_o = '{
      unused_bytes: 13'(read.unused_bytes), cells: 12'(read.cells), row: row_t'(read.row), bank: bank_t'(read.bank)
  };

  weft_delay_queue #(.Width($bits(delayed_cells) + $bits(queue_t)), .Depth(DelaySlots)) arrivals (
      .clk_i,
      .rst_ni,
      .now_i,
      .delay_i,
      .push_i (kept_i.forwardable),
      .data_i ({$bits(delayed_cells)'(kept_i.beats), kept_i.target}),
      .pop_i  (due),
      .valid_o(unused_delaying),
      .due_o  (due),
      .data_o ({delayed_cells, delayed}),
      .wake_o
  );

  weft_waiting_list #(.Ports(Ports), .Lanes(Lanes), .Packets(Descriptors), .Queueings(1)) waiting_list (
      .clk_i, .rst_ni, .fifo_i(1'b0), .add_i(ready_o.target), .matched_i, .pops_i('0), .remove_i(grant_i),
      .waiting_o, .asking_o
  );

  assign active_o = due || has_read;

  always_ff @(posedge clk_i) begin
    {bound_for_o, bank_q} <= {bank_i, bound_for_o};

    queue_q[9]  <= '{port: kept_i.target.port, lane: kept_i.target.lane, valid: kept_i.framing.first};
    stored_q[9] <= '{
        unused_bytes: $clog2(CellBytes)'(32'(kept_i.beats) * CellBytes - 32'(kept_i.length)),
        cells: $bits(read.cells)'(kept_i.beats), row: '0, bank: index_bits(Banks)'(bank_q)
    };
    {queue_q[10], stored_q[10]} <= {queue_q[9], stored_q[9]};
    stored_q[10].row <= $clog2(BankCells)'(rows_i[stored_q[9].bank]);

    ready_o <= '{bytes: 17'(16'(32'(delayed_cells) * CellBytes)),
                 target: '{port: delayed.port, lane: delayed.lane, valid: due}};
    granted_lane_q <= grant_i.lane;
    release_o <= '{stored: 17'(32'(read.cells) * CellBytes), lane: granted_lane_q, valid: has_read};
    if (!rst_ni) {queue_q[9].valid, queue_q[10].valid, ready_o.target.valid, release_o.valid} <= '0;
  end

  // Space is charged, and a bank's turn is timed, by the length in the header.
  logic [11:0] cells_left, cells_left_q;

  assign cells_left = kept_i.framing.first ? kept_i.beats : cells_left_q;
  always_ff @(posedge clk_i) if (kept_i.framing.valid) cells_left_q <= cells_left - 1'b1;

  `WEFT_ASSERT(length_fits_beats, !kept_i.framing.valid || kept_i.framing.last == (cells_left == 12'd1))
endmodule
