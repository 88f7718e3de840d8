// A bench of your own: it makes the stimulus, and Weft's reference says what must come out.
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

  task automatic cycle();
    set_input(reference, "rst_ni", 0, bits_t'(rst_ni));
    set_input(reference, "now_i", 0, bits_t'(now_i));
    for (int port = 0; port < Ports; port++) begin
      set_input(reference, "rx_i", port, bits_t'(rx_i[port]));
      set_input(reference, "rx_data_i", port, bits_t'(rx_data_i[port]));
      set_input(reference, "tx_ready_i", port, bits_t'(tx_ready_i[port]));
      if (rst_ni && tx_o[port].valid && tx_ready_i[port]) delivered++;
    end
    tick(reference);
    #1 clk_i = 1'b1;
    #1 clk_i = 1'b0;
    now_i++;
  endtask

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
    string scenario = "two_ports.yaml";
    void'($value$plusargs("scenario=%s", scenario));
    reference = open_reference(scenario, "S0");

    {clk_i, rst_ni, now_i, write_i} = '0;
    for (int port = 0; port < Ports; port++) begin
      {rx_i[port], rx_speed_i[port], tx_speed_i[port], credit_i[port], down_i[port]} = '0;
    end
    repeat (2) cycle();
    rst_ni = 1'b1;
    for (int index = 0; index < weft_setup_count(reference); index++) begin
      write_i = write_t'(setup_write(reference, index));
      cycle();
    end
    write_i = '0;

    // Too few to run out of credit.
    for (int step = 0; step < 4 * Packets; step++) begin
      for (int port = 0; port < Ports; port++) begin
        rx_i[port] = step < Packets / Ports ? {TAIL_GOOD, 3'b111} : '0;
        rx_data_i[port] = packet();
        tx_ready_i[port] = $urandom_range(3) != 0;
      end
      cycle();
      compare();
    end
    if (delivered != Packets) $fatal(1, "%0d of %0d packets came out", delivered, Packets);
    $display("PASS: %0d packets", delivered);
    weft_close(reference);
    $finish;
  end
endmodule
