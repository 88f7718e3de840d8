// Weft's reference model in a SystemVerilog bench. Load the library libweft_reference with it.
// weft/reference.h explains each function.
package weft_dpi_pkg;
  // Wide enough for any pin.
  localparam int Words = 256;
  typedef bit [32*Words-1:0] bits_t;

  import "DPI-C" function chandle weft_open(input string scenario, input string device);
  import "DPI-C" function void weft_close(input chandle model);
  import "DPI-C" function string weft_error();
  import "DPI-C" function int weft_parameter(input chandle model, input string name);
  import "DPI-C" function int weft_setup_count(input chandle model);
  import "DPI-C" function int weft_setup_write(
    input chandle model, input int index, output bits_t bits, input int words);
  import "DPI-C" function int weft_set(
    input chandle model, input string pin, input int port, input bits_t bits, input int words);
  import "DPI-C" function int weft_tick(input chandle model);
  import "DPI-C" function int weft_get(
    input chandle model, input string pin, input int port, output bits_t bits,
    output bits_t specified, input int words);

  // The same, but any failure is fatal.

  function automatic void require(bit holds);
    if (!holds) $fatal(1, "Weft: %s", weft_error());
  endfunction

  function automatic chandle open_reference(string scenario, string device);
    chandle model = weft_open(scenario, device);
    require(model != null);
    return model;
  endfunction

  function automatic bits_t setup_write(chandle model, int index);
    bits_t bits;
    require(weft_setup_write(model, index, bits, Words) == 0);
    return bits;
  endfunction

  function automatic void set_input(chandle model, string pin, int port, bits_t bits);
    require(weft_set(model, pin, port, bits, Words) == 0);
  endfunction

  function automatic void tick(chandle model);
    require(weft_tick(model) == 0);
  endfunction

  // Fatal unless the RTL's output has the reference's value, in each bit that is specified.
  function automatic void check_output(chandle model, string pin, int port, logic [32*Words-1:0] found);
    bits_t bits, specified;
    require(weft_get(model, pin, port, bits, specified, Words) == 0);
    if ((found & specified) !== (bits & specified)) begin
      $fatal(1, "Weft: mismatch on %s[%0d]: the reference has %0h, the RTL %0h", pin, port,
             bits & specified, found & specified);
    end
  endfunction
endpackage
