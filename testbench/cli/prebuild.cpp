// A step of the build: Verilates every size that the given suites need, and drops stale models.

#include <iostream>
#include <set>
#include <span>
#include <systemc>

#include "fabric/device_cores.hpp"
#include "system/product_files.hpp"
#include "vectors/vector_runs.hpp"

namespace weft {
namespace {

void prebuild(std::span<char*> suites) {
  std::set<RtlDesign> designs;
  for (const char* suite : suites) {
    for (const std::filesystem::path& file : vector_files(suite)) {
      const Vector vector = read_vector(load_yaml(file), file);
      for (const PlannedRun& run : plan_runs(vector, {}).runs) {
        if (!run.variant->simulates()) continue;
        for (const RtlDesign& design : rtl_designs(resolve(run.document))) designs.insert(design);
      }
    }
  }
  const std::set<std::filesystem::path> wanted = RtlBuilder().prebuild(designs);
  for (const auto& entry : std::filesystem::directory_iterator(prebuilt_models())) {
    if (!wanted.contains(entry.path())) std::filesystem::remove(entry.path());
  }
}

}  // namespace
}  // namespace weft

int sc_main(int argc, char* argv[]) {
  try {
    weft::prebuild(std::span(argv, argc).subspan(1));
    return 0;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
