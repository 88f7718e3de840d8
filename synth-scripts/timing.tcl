# For OpenSTA, after cells.ys: the worst path to each end, and power at 1 GHz with no net but the clock moving and
# with each toggling in every cycle. Power is linear in both the rate and the activity.

# OpenSTA cannot find a port with brackets inside its name.
set netlist [open netlist.v]
set plain [open plain.v w]
while {[gets $netlist line] >= 0} {puts $plain [regsub -all {\[(\d+)\]\.} $line {_\1_.}]}
close $plain

foreach library [lsort [glob cells*.lib]] {read_liberty $library}
read_verilog plain.v
link_design top
set_cmd_units -time ns

set weft_period 1
set weft_io_delay 0
source weft.sdc

# A memory's pins are ports of the netlist. memories.tcl gives each memory's times.
proc add_memory {name access setup} {
  set name [regsub -all {\[(\d+)\]\.} $name. {_\1_.}]
  set ::delays(${name}data) $access
  set ::delays(${name}read) $setup
  set ::delays(${name}write) $setup
}
source memories.tcl
array set unseen [array get delays]

foreach port [get_ports *] {
  regsub {\[\d+\]$} [string map {\\ {}} [get_full_name $port]] {} name
  if {![info exists delays($name)]} continue
  unset -nocomplain unseen($name)
  if {[get_property $port direction] == "output"} {
    set_output_delay $delays($name) -clock clock $port
  } else {
    set_input_delay $delays($name) -clock clock $port
  }
}
if {[array size unseen] > 0} {puts "Error: no port for [array names unseen]"}

report_checks -path_delay max -group_count 100000 -format summary -digits 3 > paths.txt
foreach activity {0 1} {
  set_power_activity -global -activity $activity
  report_power -digits 6 > power$activity.txt
}
