#include "verilated/cosimulation.hpp"

#include <fmt/ranges.h>

#include "verilated/shadowed_core.hpp"
#include "verilated/user_design.hpp"
#include "weft/cycle/cores.hpp"

namespace weft {
namespace {

/// A device's name may hold what a folder's cannot.
std::string folder_name(const std::string& name) {
  std::string safe;
  for (const char letter : name) {
    const bool is_special = letter == '/' || letter == '%' || letter == '.';
    safe += is_special ? fmt::format("%{:02X}", letter) : std::string(1, letter);
  }
  return safe;
}

int ports_of(const Design& design, const PortMap& map, int needed, int beat_bytes) {
  const int bits = map.bits_of({.name = "rx_data_i"});
  if (bits == 0) return needed;  // the map will say what is missing
  if (bits % (8 * beat_bytes) == 0 && bits / (8 * beat_bytes) >= needed)
    return bits / (8 * beat_bytes);
  throw InputError(
      design.where,
      fmt::format("{} has {} bits for rx_data_i, and the scenario needs {} ports of {} "
                  "bits; see the device's `flit` and `flits_per_cycle`",
                  design.top, bits, needed, 8 * beat_bytes));
}

}  // namespace

Cosimulation::Cosimulation(CosimOptions options, const Design* stand_in)
    : options_(std::move(options)), stand_in_(stand_in) {
  if (!options_.builder) options_.builder = std::make_shared<RtlBuilder>();
  if (!options_.waves.empty())
    waves_.emplace(options_.waves, options_.waves_from, options_.waves_to);
}

RtlDesign Cosimulation::design_of(const Design& design,
                                  const std::map<std::string, std::int64_t>& sizes) const {
  RtlDesign built = top_design_of(design, sizes);
  // Always, so that a failure and its waves come from one build, with the same power-on state.
  built.traced = true;
  built.counting = options_.counting;
  return built;
}

template <class Setup>
RtlDesign Cosimulation::design_of(const Setup& setup, const Design* design) const {
  if (design != nullptr) return design_of(*design, design_for(setup, Fit::exact).parameters);
  RtlDesign own = design_for(setup, options_.fit);
  own.traced = waves_.has_value();
  own.counting = options_.counting;
  if (stand_in_ != nullptr)
    own.user = sources_with_stand_in(*stand_in_, options_.builder->sources());
  return own;
}

std::unique_ptr<RtlModel> Cosimulation::power_on(const RtlDesign& design, const std::string& name,
                                                 Seed seed, Clock clock) {
  RtlBuilder& builder = *options_.builder;
  const std::filesystem::path library = builder.library(design);
  uses_stand_in_ |= builder.has_stand_in(design);
  const std::shared_ptr<VerilatedContext> context = make_rtl_context(options_.starts_from_zeros);
  auto model = std::make_unique<RtlModel>(library, name, seed / "power-on", context);
  if (waves_) waves_->follow(*model, library, name, seed / "power-on", clock);
  if (design.counting != Counting::nothing) {
    model->count_coverage(design.folder(builder.sources()));
    counted_.push_back(model.get());
  }
  return model;
}

std::unique_ptr<MappedDevice> Cosimulation::load(
    const Design& design, const RtlDesign& built, const std::string& name, Seed seed, Clock clock,
    const std::function<PinTable(const PortMap&)>& pins_for) {
  std::unique_ptr<RtlModel> model = power_on(built, name, seed, clock);
  PinTable pins = pins_for(PortMap(design, model->table()));
  auto device = std::make_unique<MappedDevice>(std::move(model), design, std::move(pins));
  if (!device->loose_inputs().empty()) {
    warn(design, fmt::format("nothing drives {}, so each is held at 0; see `ports` and `tie`",
                             fmt::join(device->loose_inputs(), ", ")));
  }
  if (!device->loose_outputs().empty() && !device->missing_outputs().empty()) {
    warn(design, fmt::format("nothing checks {}, and no pin was found for {}; under `ports`, name "
                             "one or give `none`",
                             fmt::join(device->loose_outputs(), ", "),
                             fmt::join(device->missing_outputs(), ", ")));
  }
  return device;
}

template <class Setup>
std::unique_ptr<RtlCore<Setup>> Cosimulation::make_rtl(const Setup& setup, const std::string& name,
                                                       const Design* design) {
  const RtlDesign built = design_of(setup, design);
  if (design == nullptr) {
    return std::make_unique<RtlCore<Setup>>(
        options_.supply ? options_.supply(built, name, setup.seed)
                        : power_on(built, name, setup.seed, setup.spec.clock));
  }
  auto device = load(*design, built, name, setup.seed, setup.spec.clock, [&](const PortMap& map) {
    const int ports = ports_of(*design, map, setup.spec.ports, beat_bytes_of(setup.spec));
    warn_of_spare_ports(*design, ports, setup.spec.ports);
    return flit_pins(setup, ports);
  });
  device->require_registered({"tx_o", "credit_o"});
  return std::make_unique<RtlCore<Setup>>(std::move(device));
}

template <class Setup>
std::unique_ptr<Core<Setup>> Cosimulation::make_model(const Setup& setup, const std::string& name,
                                                      std::unique_ptr<RtlCore<Setup>> rtl,
                                                      LockstepScore& score) {
  const bool shows_in_waves = rtl && waves_;
  std::unique_ptr<Core<Setup>> core = make_core(setup);
  if (rtl) core = std::make_unique<LockstepCore<Setup>>(std::move(core), std::move(rtl), score);
  if (!records() && !shows_in_waves) return core;
  const RtlDesign sized = design_for(setup, Fit::exact);
  auto reference = make_reference(setup, static_cast<int>(sized.parameters.at("Ports")));
  const PinTable& pins = reference->pins().table();
  const Waves::Display display =
      shows_in_waves
          ? waves_->add_outputs(*options_.builder, name + "_model", pins, setup.spec.clock)
          : nullptr;
  Recording* const recording =
      records() ? &recordings_.emplace_back(options_.recordings / folder_name(name), sized.top,
                                            sized.parameters, pins)
                : nullptr;
  return std::make_unique<ShadowedCore<Setup>>(
      std::move(core), std::move(reference), [=](const ReferenceDevice& device, Cycle now) {
        if (display) display(device.pins(), now);
        if (recording != nullptr)
          recording->add(device, now != kSetUpCycle && device.pin("rst_ni").read<bool>());
      });
}

void Cosimulation::warn_of_spare_ports(const Design& design, int built, int used) {
  if (built <= used) return;
  warn(design, fmt::format("{} has {} ports, and the topology uses {}; the others are not tried",
                           design.top, built, used));
}

void Cosimulation::require_stand_in_use() const {
  if (stand_in_ == nullptr || uses_stand_in_) return;
  throw InputError(stand_in_->where,
                   fmt::format("no device that runs as RTL has a {}, so {} would not be tried",
                               stand_in_->module, stand_in_->top));
}

CodeCoverage Cosimulation::coverage() const {
  CodeCoverage all;
  for (const RtlModel* model : counted_) model->add_coverage_to(all);
  return all;
}

void Cosimulation::commit() {
  if (waves_) waves_->commit();
  std::ranges::for_each(recordings_, &Recording::commit);
}

template RtlDesign Cosimulation::design_of(const SwitchSetup&, const Design*) const;
template std::unique_ptr<RtlCore<SwitchSetup>> Cosimulation::make_rtl(const SwitchSetup&,
                                                                      const std::string&,
                                                                      const Design*);
template std::unique_ptr<Core<SwitchSetup>> Cosimulation::make_model(
    const SwitchSetup&, const std::string&, std::unique_ptr<RtlCore<SwitchSetup>>, LockstepScore&);
template RtlDesign Cosimulation::design_of(const NicSetup&, const Design*) const;
template std::unique_ptr<RtlCore<NicSetup>> Cosimulation::make_rtl(const NicSetup&,
                                                                   const std::string&,
                                                                   const Design*);
template std::unique_ptr<Core<NicSetup>> Cosimulation::make_model(
    const NicSetup&, const std::string&, std::unique_ptr<RtlCore<NicSetup>>, LockstepScore&);

}  // namespace weft
