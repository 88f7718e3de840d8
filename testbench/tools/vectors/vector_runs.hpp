#pragma once

#include <boost/json/object.hpp>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "plan/overrides.hpp"
#include "report/outcome.hpp"
#include "vectors/vector.hpp"

namespace weft {

/// What one simulation or inspection of a variant gave.
struct VariantResult {
  Outcome outcome{};
  std::string reason;           ///< why it ended so
  boost::json::object figures;  ///< its whole result, for expectations to name

  void fields(auto& field) {
    field("outcome", outcome);
    field("reason", reason);
    field("figures", figures);
  }
};

/// One simulation that a check needs.
struct PlannedRun {
  const Variant* variant;
  std::string fidelity;  ///< empty: as the scenario has it
  bool shortened;
  Node document;
  std::optional<VariantResult> result;
};

/// A vector, and every simulation of it.
struct VectorRuns {
  const Vector* vector;
  std::vector<std::string> fidelities;  ///< at full size
  std::vector<PlannedRun> runs;
};

/// With no fidelity given: the full size at the vector's own, and its short form, if it has one, at
/// `tlm` and in `lockstep`. Keeps a reference to `vector`.
VectorRuns plan_runs(const Vector& vector, const Overrides& overrides);

/// Simulates it, inspects it or, where its variant expects that, has it refused.
VariantResult carry_out(const PlannedRun& run, const std::filesystem::path& rtl);

}  // namespace weft
