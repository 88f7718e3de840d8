// One input's flowlets: the port that each flow last took, and when. It keeps no tags, so flows whose
// hashes collide are taken for one. The cycles are those of weft_route_stage.
module weft_flow_table
  import weft_pkg::*;
  import weft_math_pkg::*;
#(
    parameter int unsigned Ports   = 4,
    parameter int unsigned Entries = 16
) (
    input  logic             clk_i,
    input  logic             rst_ni,
    input  logic [31:0]      now_i,
    input  write_t           write_i,
    // Cycle 2.
    input  logic             look_up_i,
    input  logic [15:0]      flow_i,
    // Cycle 3.
    input  logic             chooses_i,  // a packet has a choice of ports
    input  logic [Ports-1:0] allowed_i,
    // Cycle 5.
    input  member_t          best_i,     // for a new flowlet
    output member_t          output_o
);
  typedef logic [index_bits(Entries)-1:0] index_t;
  typedef logic [index_bits(Ports)-1:0] port_t;

  typedef struct packed {
    logic [31:0] seen_at;
    port_t       port;
    logic        valid;
  } entry_t;

  entry_t entry;
  index_t mask_q;
  index_t [7:3] index_q;
  port_t port, known_q, kept_q;
  port_t [7:6] taken_q;
  logic [31:0] gap_q;
  logic [Ports-1:0] allowed_q;
  logic [7:4] chooses_q;
  logic [7:5] follows;  // the packet in cycle 4 has the entry of one that it could not yet read
  logic clears, is_recent_q, keeps_q, unused;

  assign unused   = ^flow_i;
  assign clears   = write_i.valid && write_i.target == REGISTER_CLEAR_FLOWLET;
  assign output_o = keeps_q ? member_t'(kept_q) : best_i;

  weft_ram #(.Width($bits(entry_t)), .Depth(Entries)) entries (
      .clk_i,
      .write_i        (clears || chooses_q[5]),
      .write_address_i(clears ? index_t'(write_i.index) : index_q[5]),
      .write_data_i   ({now_i, port_t'(output_o), !clears}),
      .read_i         (look_up_i),
      .read_address_i (index_t'(flow_i) & mask_q),
      .read_data_o    (entry)
  );

  always_comb begin
    for (int cycle = 5; cycle <= 7; cycle++) follows[cycle] = chooses_q[cycle] && index_q[cycle] == index_q[4];
    port = follows[5] ? port_t'(output_o) : follows[6] ? taken_q[6] : follows[7] ? taken_q[7] : known_q;
  end

  always_ff @(posedge clk_i) begin
    // An entry is written in cycle 5 and compared in cycle 3, so it seems two cycles younger.
    if (writes(write_i, REGISTER_FLOWLETS, '0))
      {mask_q, gap_q} <= {index_t'(write_i.value[47:32]), write_i.value[31:0] - 32'd2};
    index_q   <= {index_q[6:3], index_t'(flow_i) & mask_q};
    chooses_q <= rst_ni ? {chooses_q[6:4], chooses_i} : '0;

    {allowed_q, known_q} <= {allowed_i, entry.port};
    is_recent_q <= entry.valid && now_i - entry.seen_at < gap_q;

    keeps_q <= chooses_q[4] && (is_recent_q || follows != '0) && allowed_q[port];
    {kept_q, taken_q} <= {port, taken_q[6], port_t'(output_o)};
  end
endmodule
