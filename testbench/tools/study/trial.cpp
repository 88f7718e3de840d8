#include "study/trial.hpp"

#include "expression/result_path.hpp"
#include "report/result_json.hpp"
#include "simulate/simulate.hpp"
#include "synth/blocks.hpp"
#include "synth/energy.hpp"

namespace weft {

Trial::Trial(const Node& document, const SynthesisOptions& synthesis, bool fills_buffers)
    : synthesis_(synthesis),
      plan_(resolve(document)),
      result_(simulate(plan_, {.cosim = on_rtl(synthesis.rtl), .fills_buffers = fills_buffers})),
      figures_(to_json(result_)) {}

bool Trial::is_broken() const {
  const auto is_lost = [](std::optional<Unfinished> why) {
    return why && why != Unfinished::stopped;
  };
  const auto has_lost_work = [&](const auto& row) { return is_lost(row.times.unfinished); };
  return std::ranges::any_of(result_.flows, is_lost, &FlowRow::unfinished) ||
         std::ranges::any_of(result_.jobs, is_lost, &JobRow::unfinished) ||
         std::ranges::any_of(result_.operations, has_lost_work) ||
         std::ranges::any_of(result_.unified_memory, has_lost_work) ||
         status() == Status::deadlocked || (is_filling() && plan_.traffic.open_loop->measures_on);
}

bool Trial::is_filling() const { return status() == Status::saturated && result_.backlog->filling; }

bool Trial::is_cut_short() const {
  return status() == Status::incomplete && !is_broken() &&
         !(plan_.measure && plan_.stop >= plan_.measure->to);
}

Lookup Trial::lookup() {
  return [this](const std::string& name) {
    if (name.starts_with("energy.") && !result_.energy) {
      result_.energy = EnergyModel(plan_, synthesis_).energy_of(result_);
      figures_["energy"] = *result_.energy;
    }
    if (!name.starts_with("synth.")) return numbers_at(figures_, name);

    const std::size_t kind = name.find('.') + 1;
    const std::size_t field = std::min(name.find('.', kind), name.size() - 1) + 1;
    SynthesisOptions options = synthesis_;
    options.fpga = name.substr(field).starts_with("fpga.");
    return numbers_at(
        synthesise(design_to_cover(plan_, name.substr(kind, field - 1 - kind)), options),
        name.substr(field));
  };
}

}  // namespace weft
