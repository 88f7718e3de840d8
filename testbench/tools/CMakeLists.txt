# What the commands other than `run` do.
weft_part(tools inspect verify synth vectors calibrate study schema)
weft_optimise(weft_tools -O1)
weft_guide_fuzzer(weft_tools)
target_link_libraries(weft_tools PUBLIC Weft::results PRIVATE weft_mpi)
