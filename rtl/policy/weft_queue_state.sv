// The outputs' loads as adaptive routing sees them: ranked once for all inputs, and three cycles
// old, or older by `delay_i`.
module weft_queue_state
  import weft_pkg::*;
#(
    parameter int unsigned Ports      = 4,
    parameter int unsigned Lanes      = 2,
    parameter int unsigned DelaySlots = 0,  // a power of two, from the longest delay; or 0 for none
    parameter bit          Totals     = 1'b0
) (
    input  logic                        clk_i,
    input  logic                        rst_ni,
    input  logic [31:0]                 now_i,
    input  logic                        enable_i,
    input  logic                        sums_i,            // `totals_o` is in use
    input  logic [15:0]                 delay_i,
    input  logic [Lanes-1:0][31:0]      waiting_i[Ports],
    input  logic [31:0]                 staged_i [Ports],
    output logic [Ports-1:0][Ports-1:0] lighter_o[Lanes],  // for each output, those with less load
    output logic [Ports-1:0][31:0]      totals_o,          // over all lanes, and a cycle sooner
    output logic                        active_o,
    output wake_t                       wake_o
);
  localparam int unsigned Rows = Lanes + 32'(Totals);
  typedef logic [Rows-1:0][Ports-1:0][31:0] loads_t;

  logic [Lanes-1:0][Ports-1:0][31:0] by_lane_q;
  loads_t loads_q, seen_q;

  always_ff @(posedge clk_i) begin
    if (enable_i || !rst_ni) begin
      for (int lane = 0; lane < Lanes; lane++) begin
        for (int port = 0; port < Ports; port++) by_lane_q[lane][port] <= waiting_i[port][lane] + staged_i[port];
      end
    end
  end

  if (Totals) begin : gen_totals
    logic [Ports-1:0][31:0] totals_q;

    function automatic logic [31:0] total(logic [Lanes-1:0][31:0] waiting, logic [31:0] staged);
      total = staged;
      for (int lane = 0; lane < Lanes; lane++) total += waiting[lane];
    endfunction

    assign {loads_q, totals_o} = {totals_q, by_lane_q, seen_q[Lanes]};

    always_ff @(posedge clk_i) begin
      if (sums_i || !rst_ni) begin
        for (int port = 0; port < Ports; port++) totals_q[port] <= total(waiting_i[port], staged_i[port]);
      end
    end
  end else begin : gen_no_totals
    logic unused;

    assign unused = sums_i;
    assign {loads_q, totals_o} = {by_lane_q, (32 * Ports)'(0)};
  end

  if (DelaySlots == 0) begin : gen_no_delay
    logic unused;

    assign unused = ^{now_i, delay_i};
    assign {active_o, wake_o} = '0;

    always_ff @(posedge clk_i) seen_q <= loads_q;
  end else begin : gen_delay
    loads_t told_q, delayed;
    logic unused_valid;

    weft_delay_queue #(.Width($bits(loads_t)), .Depth(DelaySlots)) changes (
        .clk_i,
        .rst_ni,
        .now_i,
        .delay_i(32'(delay_i) - 32'd1),
        .push_i (delay_i != '0 && loads_q != told_q),
        .data_i (loads_q),
        .pop_i  (active_o),
        .valid_o(unused_valid),
        .due_o  (active_o),
        .data_o (delayed),
        .wake_o
    );

    always_ff @(posedge clk_i) begin
      told_q <= loads_q;
      if (delay_i == '0) seen_q <= loads_q;
      else if (active_o) seen_q <= delayed;
    end
  end

  for (genvar lane = 0; lane < Lanes; lane++) begin : gen_lane
    for (genvar port = 0; port < Ports; port++) begin : gen_port
      logic [Ports-1:0] lighter;

      always_comb begin
        lighter = '0;
        if (enable_i) begin
          for (int other = 0; other < Ports; other++) lighter[other] = seen_q[lane][other] < seen_q[lane][port];
        end
      end

      always_ff @(posedge clk_i) lighter_o[lane][port] <= lighter;
    end
  end
endmodule
