// The load of each port, sampled, smoothed and quantised into bands. A sample mixes the bytes that a
// port has sent since the last with those that wait for it. The timer stops when a whole interval
// has changed nothing, and the next packet starts it.
//
//   0  the sample is taken     2        the mean moves
//   1  its step is found       3 to 11  the mean is divided by the width of a band, a bit a cycle
module weft_load_sampler
  import weft_pkg::*;
  import weft_math_pkg::*;
  import weft_crossbar_pkg::*;
#(
    parameter int unsigned Ports = 4
) (
    input  logic                   clk_i,
    input  logic                   rst_ni,
    input  logic [31:0]            now_i,
    input  write_t                 write_i,
    input  logic                   enable_i,
    input  logic [Ports-1:0]       arrives_i,
    input  charge_t                sent_i[Ports],
    input  logic [Ports-1:0][31:0] queued_i,      // a cycle old
    output logic [Ports-1:0][7:0]  bands_o,
    output logic                   active_o,
    output wake_t                  wake_o
);
  localparam int unsigned LastStage = SampleToBand - 1;

  sampling_t settings_q;
  logic [LastStage:0] stages;
  logic [LastStage:1] stages_q;
  logic [31:0] next_q;
  logic [Ports-1:0] sends, moves;
  logic is_running_q, has_packet_q, has_news_q;

  assign stages   = {stages_q, is_running_q && reached(now_i, next_q)};
  assign active_o = stages != '0;
  assign wake_o   = '{cycle: next_q, timed: is_running_q, busy: 1'b0};

  always_ff @(posedge clk_i) begin
    if (writes(write_i, REGISTER_SAMPLING, '0)) settings_q <= write_i.value[$bits(sampling_t)-1:0];
    stages_q     <= stages[LastStage-1:0];
    has_packet_q <= enable_i && (arrives_i | sends) != '0;
    if (stages[0] || !is_running_q) begin
      next_q       <= now_i + settings_q.interval;
      is_running_q <= has_packet_q || (stages[0] && has_news_q);
    end
    has_news_q <= !stages[0] && (has_news_q || has_packet_q || (stages[2] && moves != '0));
    if (!rst_ni) {stages_q, is_running_q, has_packet_q, has_news_q} <= '0;
  end

  for (genvar port = 0; port < Ports; port++) begin : gen_port
    logic [31:0] sent_q;
    logic [35:0] width_q, sample_q, mean_q, remainder_q;  // in sixteenths of a byte
    logic signed [36:0] step_q;
    logic [42:0] divisor_q;
    logic [6:0] quotient_q;
    logic [7:0] quotient;
    logic fits;

    assign {sends[port], moves[port]} = {sent_i[port].valid, step_q != '0};
    assign fits     = 43'(remainder_q) >= divisor_q;
    assign quotient = {quotient_q, fits};

    always_ff @(posedge clk_i) begin
      if (writes(write_i, REGISTER_BAND_STEP, 16'(port))) width_q <= write_i.value[35:0];
      if (enable_i) sent_q <= (stages[0] ? '0 : sent_q) + (sends[port] ? 32'(sent_i[port].length) : '0);
      if (stages[0]) begin
        sample_q <= 36'(sent_q) * 36'(settings_q.sent_weight) + 36'(queued_i[port]) * 36'(settings_q.queue_weight);
      end
      if (stages[1]) step_q <= signed'(37'(sample_q) - 37'(mean_q)) >>> settings_q.exponent;
      if (stages[2]) mean_q <= mean_q + 36'(step_q);
      if (stages[3]) {remainder_q, divisor_q} <= {mean_q, width_q, 7'b0};
      if (stages[LastStage:4] != '0) begin
        {quotient_q, divisor_q} <= {quotient[6:0], divisor_q >> 1};
        if (fits) remainder_q <= remainder_q - 36'(divisor_q);
      end
      if (stages[LastStage]) bands_o[port] <= quotient < settings_q.top_band ? quotient : settings_q.top_band;
      if (!rst_ni) {sent_q, mean_q, bands_o[port]} <= '0;
    end
  end
endmodule
