// What one output takes in this cycle: which lanes, and from which inputs.
module weft_output_offer
  import weft_math_pkg::*;
  import weft_crossbar_pkg::*;
#(
    parameter int unsigned Ports = 4,
    parameter int unsigned Lanes = 2
) (
    input  logic                        clk_i,
    input  logic                        rst_ni,
    input  member_t                     port_i,
    input  crossbar_settings_t          settings_i,
    input  logic [Lanes-1:0][15:0]      costs_i,
    input  charge_t                     charge_i,
    input  logic [Ports-1:0][Lanes-1:0] waiting_i[Ports],  // [input][output][lane]
    input  logic [Ports-1:0]            free_inputs_i,
    input  logic [Lanes-1:0]            asked_i,           // lanes that are open and waited for
    input  logic [Lanes-1:0]            candidates_i,      // and by a free input
    input  queue_t                      grant_i,           // its port is the input
    output logic [Lanes-1:0]            offered_o,
    output logic [3:0]                  served_o,          // the data lane, if they are ranked
    output logic [Ports-1:0]            control_inputs_o,
    output logic [Ports-1:0]            data_inputs_o
);
  typedef logic [index_bits(Ports)-1:0] port_t;
  typedef logic [index_bits(Lanes)-1:0] lane_t;

  logic [Lanes-1:0] control, priority_overdue, overdue, turns, due;
  logic [Lanes-1:0][Ports-1:0] heeded;

  assign control = settings_i.control_lanes[Lanes-1:0];

  // Control lanes share a priority, and so do data lanes unless they are ranked. A priority's turns are kept
  // with its first lane.
  for (genvar lane = 0; lane < Lanes; lane++) begin : gen_priority
    logic [Lanes-1:0] same_priority, members;
    logic [Ports-1:0] waiting;
    lane_t first;

    assign same_priority = control[lane] ? control : settings_i.ranked ? Lanes'(1) << lane : ~control;
    assign first   = lane_t'(lowest(set_t'(same_priority)));
    assign members = first == lane_t'(lane) ? same_priority : '0;
    assign overdue[lane] = asked_i[lane] && priority_overdue[first];

    always_comb begin
      waiting = '0;
      if ((asked_i & members) != '0) begin
        for (int in = 0; in < Ports; in++) begin
          waiting[in] = (waiting_i[in][port_t'(port_i)] & asked_i & members) != '0;
        end
      end
    end

    weft_input_turns #(.Ports(Ports)) input_turns (
        .clk_i,
        .rst_ni,
        .grace_i  (settings_i.starvation_grace),
        .waiting_i(waiting),
        .free_i   (free_inputs_i),
        .grant_i  (grant_i.valid),
        .served_i (Ports'(members[lane_t'(grant_i.lane)]) << grant_i.port),
        .heeded_o (heeded[lane]),
        .overdue_o(priority_overdue[lane])
    );
  end

  weft_output_arbiter #(.Lanes(Lanes)) arbiter (
      .candidates_i(candidates_i | overdue),
      .offered_o   (turns),
      .*
  );

  assign due       = turns & overdue;
  assign offered_o = due == '0 ? turns : (due & control) != '0 ? due & control : due;

  assign control_inputs_o = (offered_o & control) != '0 ? heeded[lane_t'(lowest(set_t'(control)))] : '0;
  assign data_inputs_o    = (offered_o & ~control) != '0 ? heeded[lane_t'(served_o)] : '0;

endmodule
