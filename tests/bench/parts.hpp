#pragma once

#include <string>

#include "output/table.hpp"

namespace weft::test {

// The tables of docs/performance.md.
Table against_booksim(const std::string& program, int repeats);
Table against_htsim(const std::string& program, int repeats);
Table cosimulation_overhead(int repeats);
Table cost_by_hosts(int repeats);
Table cost_by_length(int repeats);
Table cost_of_idling(int repeats);
Table cost_of_most_hosts(int repeats);
Table cost_of_ub_mesh(int repeats);
Table gain_of_processes(int repeats);
Table sweep_overhead(int repeats);

/// That of docs/torus-and-dragonfly.md.
Table saturation_beside_booksim(const std::string& program);

/// htsim's default fabric and transport, with a permutation of 2 MB flows on 128 hosts.
extern const char* const kHtsimScenario;

}  // namespace weft::test
