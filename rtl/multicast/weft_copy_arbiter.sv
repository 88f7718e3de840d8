`include "weft_assert.svh"

// Gives a replicator all the copy queues that it asks for, once they are free and have room. It
// takes none before then, so replicators never wait for each other in a circle.
module weft_copy_arbiter
  import weft_pkg::*;
  import weft_math_pkg::*;
#(
    parameter int unsigned Ports       = 4,
    parameter int unsigned Replicators = 1
) (
    input  logic                   clk_i,
    input  logic                   rst_ni,
    input  logic [Replicators-1:0] asks_i,
    input  logic [Ports-1:0]       members_i [Replicators],
    input  logic [Replicators-1:0] ends_i,                   // it writes a last beat
    input  logic [Ports-1:0]       has_room_i,
    output logic [Replicators-1:0] granted_o,
    output logic [Replicators-1:0] owners_o  [Ports]         // at most one each
);
  logic [Replicators-1:0] eligible_q;
  logic [Ports-1:0] available;
  member_t next_q, winner;

  assign winner    = first_from(set_t'(eligible_q), next_q);
  assign granted_o = eligible_q & Replicators'(1) << winner;

  always_comb begin
    for (int port = 0; port < Ports; port++) available[port] = has_room_i[port] && owners_o[port] == '0;
  end

  always_ff @(posedge clk_i) begin
    for (int each = 0; each < Replicators; each++) begin
      // A grant shows in the owners only in the next cycle.
      eligible_q[each] <= rst_ni && eligible_q == '0 && asks_i[each] && (members_i[each] & ~available) == '0;
      for (int port = 0; port < Ports; port++) begin
        owners_o[port][each] <= rst_ni && (granted_o[each] ? members_i[each][port] : owners_o[port][each] && !ends_i[each]);
      end
    end
    if (eligible_q != '0) next_q <= winner + 1'b1;
    if (!rst_ni) next_q <= '0;
  end

  for (genvar port = 0; port < Ports; port++) begin : gen_port
    `WEFT_ASSERT(one_owner, (owners_o[port] & (owners_o[port] - 1'b1)) == '0)
  end
endmodule
