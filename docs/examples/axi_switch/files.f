axis_fifo.sv
round_robin.sv
axis_switch.sv
