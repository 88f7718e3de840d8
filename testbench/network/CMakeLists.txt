# Topologies, other tools' files of them, and routes.
weft_part(network topology routing topology_formats)
weft_optimise(weft_network -O2)
weft_shareable(weft_network)
weft_guide_fuzzer(weft_network)
weft_precompile(weft_network topology/topology.hpp)
# It takes only the plain value types from tlm/, and so needs no SystemC. Support has no variants,
# so a program takes only what it uses of it.
target_include_directories(weft_network PUBLIC ${PROJECT_SOURCE_DIR}/tlm)
target_link_libraries(weft_network PUBLIC weft_support)
