# Timing constraints for any of Weft's tops. There is one clock, and the reset is synchronous, so no
# path is false or takes several cycles. Set these two, in the tool's unit of time, before reading it:
#   weft_period     of clk_i
#   weft_io_delay   the part of a cycle that the logic outside takes, at each input and output

if {[llength [get_ports -quiet clk_i]] > 0} {
  create_clock -name clock -period $weft_period clk_i
} else {
  create_clock -name clock -period $weft_period
}
foreach port [all_inputs] {
  if {[get_full_name $port] != "clk_i"} {set_input_delay $weft_io_delay -clock clock $port}
}
set_output_delay $weft_io_delay -clock clock [all_outputs]
