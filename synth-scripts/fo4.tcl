# For OpenSTA, after units.ys: the delay of an inverter that drives four of its like (FO4), in ns.

# A chain in which each stage also drives three loads. The slope has settled by the fifth.
set chain [open chain.v w]
puts $chain "module chain(n0, n8); input n0; output n8; wire n1, n2, n3, n4, n5, n6, n7;"
for {set stage 1} {$stage <= 8} {incr stage} {
  set input n[expr {$stage - 1}]
  puts $chain "inverter stage$stage (.a($input), .y(n$stage));"
  foreach load {1 2 3} {
    puts $chain "wire end${stage}_$load; inverter load${stage}_$load (.a($input), .y(end${stage}_$load));"
  }
}
puts $chain endmodule
close $chain

foreach library [lsort [glob cells*.lib]] {read_liberty $library}
read_verilog inverter.v
read_verilog chain.v
link_design chain
set_cmd_units -time ns
create_clock -name clock -period 1
set_input_delay 0 -clock clock n0
set_output_delay 0 -clock clock n8

# Two stages in a row have a rise and a fall.
report_checks -digits 6 > chain.txt
set report [open chain.txt]
set delays [regexp -all -inline {([0-9.]+) +[0-9.]+ [v^] stage[56]/} [read $report]]
set result [open fo4.txt w]
puts $result [expr {([lindex $delays 1] + [lindex $delays 3]) / 2}]
close $result
