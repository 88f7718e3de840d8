#include "study/trial.hpp"

#include "expression/result_path.hpp"
#include "report/simulation.hpp"
#include "run/run.hpp"
#include "synth/blocks.hpp"
#include "synth/energy.hpp"

namespace weft {

Trial::Trial(const Node& document, const SynthesisOptions& synthesis, bool fills_buffers)
    : synthesis_(synthesis),
      scenario_(read_scenario(document)),
      result_(
          simulate(scenario_, {.cosim = on_rtl(synthesis.rtl), .fills_buffers = fills_buffers})) {}

bool Trial::is_broken() const {
  const auto is_lost = [](const boost::json::value& work) {
    const boost::json::value* why = work.as_object().if_contains("unfinished");
    return why != nullptr && *why != kRunStopped;
  };
  for (const char* key : {"flows", "jobs", "operations", "unified_memory"}) {
    if (result().contains(key) && std::ranges::any_of(result().at(key).as_array(), is_lost))
      return true;
  }
  return status() == "deadlocked" || (is_filling() && scenario_.traffic.open_loop->measures_on);
}

bool Trial::is_filling() const {
  return status() == "saturated" && result().at("backlog").at("filling").as_bool();
}

bool Trial::is_cut_short() const {
  return status() == "incomplete" && !is_broken() &&
         !(scenario_.measure && scenario_.stop >= scenario_.measure->to);
}

Lookup Trial::lookup() {
  return [this](const std::string& name) {
    boost::json::object& fields = result_.get_object();
    if (name.starts_with("energy.") && !fields.contains("energy"))
      fields["energy"] = EnergyModel(scenario_, synthesis_).energy_of(fields);
    if (!name.starts_with("synth.")) return numbers_at(result_, name);

    const std::size_t kind = name.find('.') + 1;
    const std::size_t field = std::min(name.find('.', kind), name.size() - 1) + 1;
    SynthesisOptions options = synthesis_;
    options.fpga = name.substr(field).starts_with("fpga.");
    return numbers_at(
        synthesise(design_to_cover(scenario_, name.substr(kind, field - 1 - kind)), options),
        name.substr(field));
  };
}

}  // namespace weft
