// The outputs' loads as adaptive routing sees them: ranked once for all inputs, and three cycles
// old, or older by `queue_state_delay`. A load is a queue's bytes or, if it is sampled, a band.
module weft_queue_state
  import weft_pkg::*;
  import weft_crossbar_pkg::*;
#(
    parameter int unsigned Ports      = 4,
    parameter int unsigned Lanes      = 2,
    parameter int unsigned DelaySlots = 0,  // a power of two, from the longest delay; or 0 for none
    parameter bit          Totals     = 1'b0,
    parameter bit          Samples    = 1'b0
) (
    input  logic                        clk_i,
    input  logic                        rst_ni,
    input  logic [31:0]                 now_i,
    input  write_t                      write_i,
    input  crossbar_settings_t          settings_i,
    input  logic [Ports-1:0]            arrives_i,         // a packet's first beat
    input  charge_t                     sent_i   [Ports],  // likewise
    input  logic [Lanes-1:0][31:0]      waiting_i[Ports],
    input  logic [31:0]                 staged_i [Ports],
    output logic [Ports-1:0][Ports-1:0] lighter_o[Lanes],  // for each output, those with less load
    output logic [Ports-1:0][31:0]      totals_o,          // over all lanes, and a cycle sooner
    output logic                        active_o,
    output wake_t [1:0]                 wakes_o
);
  localparam int unsigned Rows = Lanes + 32'(Totals);
  typedef logic [Rows-1:0][Ports-1:0][31:0] loads_t;

  logic [Lanes-1:0][Ports-1:0][31:0] by_lane_q;
  logic [Ports-1:0][31:0] totals_q;
  logic [Ports-1:0][7:0] bands;
  loads_t loads_q, seen_q;
  logic [15:0] delay;
  logic [1:0] active;

  function automatic logic [31:0] total(logic [Lanes-1:0][31:0] waiting, logic [31:0] staged);
    total = staged;
    for (int lane = 0; lane < Lanes; lane++) total += waiting[lane];
  endfunction

  assign {delay, active_o} = {settings_i.queue_state_delay, active != '0};

  always_ff @(posedge clk_i) begin
    if (settings_i.adaptive || !rst_ni) begin
      for (int lane = 0; lane < Lanes; lane++) begin
        for (int port = 0; port < Ports; port++) begin
          by_lane_q[lane][port] <= Samples && settings_i.sampled ? 32'(bands[port]) : waiting_i[port][lane] + staged_i[port];
        end
      end
    end
  end

  always_ff @(posedge clk_i) begin
    if (settings_i.ugal || !rst_ni) begin
      for (int port = 0; port < Ports; port++) totals_q[port] <= total(waiting_i[port], staged_i[port]);
    end
  end

  assign loads_q  = $bits(loads_t)'({totals_q, by_lane_q});
  assign totals_o = Totals ? seen_q[Rows-1] : '0;

  if (Samples) begin : gen_samples
    logic [Ports-1:0][31:0] queued_q;

    always_ff @(posedge clk_i) begin
      if (settings_i.sampled) begin
        for (int port = 0; port < Ports; port++) queued_q[port] <= total(waiting_i[port], '0);
      end
    end

    weft_load_sampler #(.Ports(Ports)) sampler (
        .clk_i, .rst_ni, .now_i, .write_i, .enable_i(settings_i.sampled), .arrives_i, .sent_i, .queued_i(queued_q),
        .bands_o(bands), .active_o(active[1]), .wake_o(wakes_o[1])
    );
  end else begin : gen_no_samples
    logic unused;

    assign unused = ^{write_i, arrives_i, sent_i[0]};
    assign {bands, active[1], wakes_o[1]} = '0;
  end

  if (DelaySlots == 0) begin : gen_no_delay
    logic unused;

    assign unused = ^{now_i, delay};
    assign {active[0], wakes_o[0]} = '0;

    always_ff @(posedge clk_i) seen_q <= loads_q;
  end else begin : gen_delay
    loads_t told_q, delayed;
    logic unused_valid;

    weft_delay_queue #(.Width($bits(loads_t)), .Depth(DelaySlots)) changes (
        .clk_i,
        .rst_ni,
        .now_i,
        .delay_i(32'(delay) - 32'd1),
        .push_i (delay != '0 && loads_q != told_q),
        .data_i (loads_q),
        .pop_i  (active[0]),
        .valid_o(unused_valid),
        .due_o  (active[0]),
        .data_o (delayed),
        .wake_o (wakes_o[0])
    );

    always_ff @(posedge clk_i) begin
      told_q <= loads_q;
      if (delay == '0) seen_q <= loads_q;
      else if (active[0]) seen_q <= delayed;
    end
  end

  for (genvar lane = 0; lane < Lanes; lane++) begin : gen_lane
    for (genvar port = 0; port < Ports; port++) begin : gen_port
      logic [Ports-1:0] lighter;

      always_comb begin
        lighter = '0;
        if (settings_i.adaptive) begin
          for (int other = 0; other < Ports; other++) lighter[other] = seen_q[lane][other] < seen_q[lane][port];
        end
      end

      always_ff @(posedge clk_i) lighter_o[lane][port] <= lighter;
    end
  end
endmodule
