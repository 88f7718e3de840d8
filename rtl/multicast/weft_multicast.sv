`include "weft_assert.svh"

// What multicast adds between a crossbar's outputs and the links. The crossbar has an output for
// each link, and after those one for each replicator.
module weft_multicast
  import weft_pkg::*;
  import weft_math_pkg::*;
#(
    parameter  int unsigned Ports       = 4,
    parameter  int unsigned Replicators = 1,
    parameter  int unsigned Lanes       = 2,
    parameter  int unsigned BeatBytes   = 64,
    parameter  int unsigned Groups      = 16,
    parameter  int unsigned CopyBeats   = 256,
    localparam int unsigned Outputs     = Ports + Replicators
) (
    input  logic                   clk_i,
    input  logic                   rst_ni,
    input  write_t                 write_i,
    // The crossbar.
    input  framing_t               framing_i [Outputs],
    input  logic [BeatBytes*8-1:0] data_i    [Outputs],
    output logic                   ready_o   [Outputs],
    output credit_t                pause_o   [Outputs],
    // The links.
    output framing_t               tx_o      [Ports],
    output logic [BeatBytes*8-1:0] tx_data_o [Ports],
    input  logic                   tx_ready_i[Ports],
    input  credit_t                credit_i  [Ports],
    output logic                   active_o
);
  `WEFT_REQUIRE(has_replicators, Replicators >= 1, "Replicators must be 1 or more")
  `WEFT_REQUIRE(groups_fit, is_depth(Groups) && Groups <= 1 << 16, "Groups must be a power of two, from 2 to 65536")
  `WEFT_REQUIRE(copies_fit, is_depth(CopyBeats), "CopyBeats must be a power of two, from 2")

  logic [Replicators-1:0] asks, granted, ends, owners[Ports];
  logic [Ports-1:0] members[Replicators], has_room, active;
  framing_t copies[Replicators];
  logic [BeatBytes*8-1:0] copy_data[Replicators];

  assign active_o = active != '0 || granted != '0;

  for (genvar each = 0; each < Replicators; each++) begin : gen_replicator
    assign pause_o[Ports+each] = '0;
    assign ends[each] = copies[each].valid && copies[each].last;

    weft_replicator #(.Ports(Ports), .BeatBytes(BeatBytes), .Groups(Groups)) replicator (
        .clk_i,
        .rst_ni,
        .write_i,
        .framing_i(framing_i[Ports+each]),
        .data_i   (data_i[Ports+each]),
        .ready_o  (ready_o[Ports+each]),
        .asks_o   (asks[each]),
        .members_o(members[each]),
        .granted_i(granted[each]),
        .framing_o(copies[each]),
        .data_o   (copy_data[each])
    );
  end

  weft_copy_arbiter #(.Ports(Ports), .Replicators(Replicators)) arbiter (
      .clk_i, .rst_ni, .asks_i(asks), .members_i(members), .ends_i(ends), .has_room_i(has_room),
      .granted_o(granted), .owners_o(owners)
  );

  for (genvar port = 0; port < Ports; port++) begin : gen_port
    framing_t copy;
    logic [BeatBytes*8-1:0] data;

    always_comb begin
      {copy, data} = '0;
      for (int each = 0; each < Replicators; each++) begin
        if (owners[port][each]) {copy, data} |= {copies[each], copy_data[each]};
      end
    end

    weft_copy_port #(.Lanes(Lanes), .BeatBytes(BeatBytes), .CopyBeats(CopyBeats)) link (
        .clk_i,
        .rst_ni,
        .write_i,
        .port_i         (member_t'(port)),
        .unicast_i      (framing_i[port]),
        .unicast_data_i (data_i[port]),
        .unicast_ready_o(ready_o[port]),
        .pause_o        (pause_o[port]),
        .copy_i         (copy),
        .copy_data_i    (data),
        .has_room_o     (has_room[port]),
        .tx_o           (tx_o[port]),
        .tx_data_o      (tx_data_o[port]),
        .tx_ready_i     (tx_ready_i[port]),
        .credit_i       (credit_i[port]),
        .active_o       (active[port])
    );
  end
endmodule
