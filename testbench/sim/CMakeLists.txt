# From a plan to a result: the fabric as SystemC modules, its hosts, and what is measured.
weft_part(sim measure fast_forward execution result platform hosts fabric recorders run simulate)
weft_optimise(weft_sim -O2)
target_link_libraries(weft_sim PUBLIC Weft::cosim)
