#pragma once

#include <boost/json/value.hpp>

#include "expression/expression.hpp"
#include "plan/plan.hpp"
#include "result/result.hpp"
#include "study/study.hpp"

namespace weft {

/// One run of a study, and the names that its columns and conditions can use: the fields of its
/// result, `energy`, and `synth.switch`, `synth.router` and `synth.nic`. Once a process.
class Trial {
 public:
  /// The last is as in `SimulationOptions`. Throws `InputError`.
  Trial(const Node& document, const SynthesisOptions& synthesis, bool fills_buffers = true);

  const Plan& plan() const { return plan_; }
  const RunResult& result() const { return result_; }
  Status status() const { return result_.status; }
  /// Whether it deadlocked, lost a flow, or was filling its buffers after as long as Weft
  /// measures, which makes its other figures look better than they are.
  bool is_broken() const;
  /// Whether it is saturated, and its buffers still take up part of the excess.
  bool is_filling() const;
  /// Whether `stop` came before the end of what it measures.
  bool is_cut_short() const;
  /// Gives the values of names, and synthesises a device when a name needs that.
  Lookup lookup();

 private:
  const SynthesisOptions& synthesis_;
  Plan plan_;
  RunResult result_;
  boost::json::object figures_;  // the same, for expressions to name
};

}  // namespace weft
