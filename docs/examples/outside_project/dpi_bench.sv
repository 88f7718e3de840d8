// A bench of your own: it makes the stimulus, and Weft's reference says what must come out.
/* verilator lint_off BLKSEQ */  // nothing else acts on the falling edge
module dpi_bench;
  import weft_pkg::*;
  import weft_dpi_pkg::*;

  localparam int Ports = 2;
  localparam int Packets = 200;

  logic clk_i, rst_ni;
  logic [31:0] now_i, rx_speed_i[Ports], tx_speed_i[Ports];
  write_t write_i;
  framing_t rx_i[Ports], tx_o[Ports];
  logic [511:0] rx_data_i[Ports], tx_data_o[Ports];
  credit_t credit_i[Ports], credit_o[Ports];
  logic tx_ready_i[Ports], down_i[Ports];
  port_counters_t counters_o[Ports];
  routed_t routed_o[Ports];
  wake_t wake_o;

  weft_switch #(.Ports(Ports), .BufferBeats(512)) dut (.*);

  chandle reference;
  int delivered = 0;
  int cycle = 0;

  function automatic void advance_reference();
    set_input(reference, "rst_ni", 0, bits_t'(rst_ni));
    set_input(reference, "now_i", 0, bits_t'(now_i));
    for (int port = 0; port < Ports; port++) begin
      set_input(reference, "rx_i", port, bits_t'(rx_i[port]));
      set_input(reference, "rx_data_i", port, bits_t'(rx_data_i[port]));
      set_input(reference, "tx_ready_i", port, bits_t'(tx_ready_i[port]));
    end
    tick(reference);
  endfunction

  function automatic void compare();
    check_output(reference, "wake_o", 0, bits_t'(wake_o));
    for (int port = 0; port < Ports; port++) begin
      check_output(reference, "tx_o", port, bits_t'(tx_o[port]));
      check_output(reference, "tx_data_o", port, bits_t'(tx_data_o[port]));
      check_output(reference, "credit_o", port, bits_t'(credit_o[port]));
      check_output(reference, "routed_o", port, bits_t'(routed_o[port]));
      check_output(reference, "counters_o", port, bits_t'(counters_o[port]));
    end
  endfunction

  // One beat, for either host, with random payload.
  function automatic logic [511:0] packet();
    header_t header = '0;
    header.destination = 16'($urandom_range(1));
    header.length = 16'd64;
    return {{8{$urandom}}, header};
  endfunction

  initial begin
    static string scenario = "two_ports.yaml";
    void'($value$plusargs("scenario=%s", scenario));
    reference = open_reference(scenario, "S0");
    clk_i = 1'b1;
    forever #1 clk_i = !clk_i;
  end

  // Two cycles of reset, the register writes, and then too few packets to run out of credit.
  always @(negedge clk_i) begin
    automatic int step = cycle - 2 - weft_setup_count(reference);
    if (step > 0) compare();

    rst_ni  = cycle >= 2;
    now_i   = cycle;
    write_i = '0;
    if (rst_ni && step < 0) write_i = write_t'(setup_write(reference, cycle - 2));
    for (int port = 0; port < Ports; port++) begin
      {rx_speed_i[port], tx_speed_i[port], credit_i[port], down_i[port]} = '0;
      rx_i[port]       = step >= 0 && step < Packets / Ports ? {TAIL_GOOD, 3'b111} : '0;
      rx_data_i[port]  = packet();
      tx_ready_i[port] = $urandom_range(3) != 0;
      if (step > 0 && tx_o[port].valid && tx_ready_i[port]) delivered++;
    end
    advance_reference();
    cycle++;

    if (step == 4 * Packets) begin
      if (delivered != Packets) $fatal(1, "%0d of %0d packets came out", delivered, Packets);
      $display("PASS: %0d packets", delivered);
      $finish;
    end
  end

  final weft_close(reference);
endmodule
