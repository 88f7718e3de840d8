// Which inputs one output heeds, for lanes of one priority.
//
// An input that streams to other outputs can be busy whenever this one is free, and an allocator
// would skip it. So the output counts rounds, as deficit round robin does. An input that waits
// through a round is owed that turn, and takes it when it is next free. Once it is owed more than
// `grace_i` turns, no round ends without it.
module weft_input_turns
  import weft_pkg::*;
#(
    parameter int unsigned Ports = 4
) (
    input  logic             clk_i,
    input  logic             rst_ni,
    input  logic [5:0]       grace_i,
    input  logic [Ports-1:0] waiting_i,
    input  logic [Ports-1:0] free_i,
    input  logic             grant_i,    // of the output, on any lane
    input  logic [Ports-1:0] served_i,   // its input, if it is of this priority
    output logic [Ports-1:0] heeded_o,
    output logic             overdue_o   // those whose turn it is have been busy too long: wait
);

  localparam int unsigned OwedBits = 4;
  // Each input's count of turns, a set for each bit.
  typedef logic [OwedBits-1:0][Ports-1:0] counts_t;

  function automatic counts_t stepped(counts_t counts, logic [Ports-1:0] inputs, logic is_down);
    logic [Ports-1:0] carry = inputs;
    counts_t result;
    for (int at = 0; at < OwedBits; at++) begin
      result[at] = counts[at] ^ carry;
      carry &= is_down ? ~counts[at] : counts[at];
    end
    return result;
  endfunction

  counts_t owed_q;
  logic [Ports-1:0] served_q, owed_any, owed_the_most, due;
  logic [OwedBits-1:0] most_owed;
  logic [6:0] passes_q;
  logic keeps_turns;

  assign keeps_turns = grace_i != 6'(NoTurns);
  assign most_owed   = grace_i < 6'd15 ? grace_i[OwedBits-1:0] + 1'b1 : '1;

  always_comb begin
    {owed_any, owed_the_most} = {Ports'(0), waiting_i & ~served_q};
    for (int at = 0; at < OwedBits; at++) begin
      owed_any |= owed_q[at];
      owed_the_most &= most_owed[at] ? owed_q[at] : ~owed_q[at];
    end
    // Those with a turn in this round or, if that is over, in the next.
    due = waiting_i & (~served_q | owed_any);
    if (due == '0) due = waiting_i;
    if (keeps_turns && (overdue_o || (due & free_i) != '0)) heeded_o = due & free_i;
    else heeded_o = owed_the_most == '0 ? waiting_i & free_i : '0;
  end

  always_ff @(posedge clk_i) begin
    if (!rst_ni) begin
      {served_q, owed_q, passes_q, overdue_o} <= '0;
    end else if (keeps_turns && grant_i && waiting_i != '0) begin
      if (!overdue_o && (due & free_i) == '0) begin
        passes_q  <= passes_q + 7'd1;
        overdue_o <= 32'(passes_q) + 32'd1 >= 32'($countones(waiting_i)) + 32'(grace_i);
      end
      if ((served_i & due) != '0) {passes_q, overdue_o} <= '0;
      if ((served_i & served_q) == '0) served_q <= served_q | served_i;
      else if ((served_i & owed_any) != '0) owed_q <= stepped(owed_q, served_i, 1'b1);
      else {served_q, owed_q} <= {served_i, stepped(owed_q, waiting_i & ~served_q, 1'b0)};
    end
  end

endmodule
