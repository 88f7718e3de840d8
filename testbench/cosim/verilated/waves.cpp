#include "verilated/waves.hpp"

#include <fmt/ranges.h>
#include <verilated.h>
#include <verilated_fst_c.h>

#include <algorithm>
#include <ranges>

#include "verilated/runtime/printed.hpp"
#include "weft/base/failure.hpp"
#include "weft/kernel/event_scheduler.hpp"

namespace weft {
namespace {

/// A module that takes the table's outputs in, only to have them traced.
RtlDesign display_of(const PinTable& pins) {
  std::string types;
  std::vector<std::string> ports;
  for (const PinSpec& pin : pins) {
    if (pin.direction != Direction::out) continue;
    std::string fields;
    for (const PinSpec::Field& field : std::views::reverse(pin.fields))
      fields += fmt::format("logic [{}:0] {}; ", field.width - 1, field.name);
    types += fields.empty()
                 ? fmt::format("typedef logic [{}:0] {}_t;\n", pin.width - 1, pin.name)
                 : fmt::format("typedef struct packed {{ {}}} {}_t;\n", fields, pin.name);
    ports.push_back(fmt::format("input {0}_t {0}{1}", pin.name,
                                pin.count > 0 ? fmt::format("[{}]", pin.count) : ""));
  }
  return {.top = "weft_model",
          .traced = true,
          .user = UserSources{.text = fmt::format("{}module weft_model({});\nendmodule\n", types,
                                                  fmt::join(ports, ", "))}};
}

}  // namespace

Waves::Waves(const std::filesystem::path& file, Time from, Time to)
    : file_(file),
      from_(from),
      to_(to),
      context_(make_rtl_context()),
      trace_(std::make_unique<VerilatedFstC>()) {
  context_->traceEverOn(true);
  context_->assertOn(false);
}

Waves::~Waves() = default;

RtlModel& Waves::add(const std::filesystem::path& library, const std::string& name, Seed seed) {
  twins_.push_back(std::make_unique<RtlModel>(library, name, seed, context_));
  twins_.back()->trace_into(*trace_);
  return *twins_.back();
}

void Waves::follow(RtlModel& model, const std::filesystem::path& library, const std::string& name,
                   Seed seed, Clock clock) {
  longest_period_ = std::max(longest_period_, clock.period());
  RtlModel& twin = add(library, name, seed);

  model.before_tick = [this, &model, &twin, clock, edge = Time{}](Cycle now) mutable {
    if (twin.clocks() != model.clocks()) twin.set_clocks(model.clocks());
    // Ticks outside the run's time pile up at the last edge.
    const Time fall =
        now == kSetUpCycle ? edge : std::max(clock.time_of(now) - clock.period() / 2, edge);
    if (now != kSetUpCycle) edge = clock.time_of(now);
    last_edge_ = std::max(last_edge_, edge);
    if (fall > to_) return;
    changes_.emplace(fall, Change{&twin, model.save_inputs(), false});
    changes_.emplace(edge, Change{&twin, {}, true});
    if (now != kSetUpCycle) write_before(kernel_time() - longest_period_);
  };
}

Waves::Display Waves::add_outputs(RtlBuilder& builder, const std::string& name,
                                  const PinTable& pins, Clock clock) {
  const std::filesystem::path library = builder.library(display_of(pins));
  RtlModel& twin = add(library, name, Seed());
  const auto draft = std::make_shared<RtlModel>(library, name, Seed());
  return [this, &twin, draft, clock](const PinBank& values, Cycle now) {
    if (now == kSetUpCycle || clock.time_of(now) > to_) return;
    for (const PinSpec& pin : draft->table())
      std::ranges::copy(values[pin.name].bytes(), draft->pin(pin.name).bytes().begin());
    changes_.emplace(clock.time_of(now), Change{&twin, draft->save_inputs(), true});
  };
}

void Waves::write_before(Time time) {
  if (!trace_->isOpen()) {
    trace_->set_time_unit("1ps");
    trace_->set_time_resolution("1ps");
    trace_->open(file_.draft().c_str());
  }
  weft_mute_rtl_messages(true);
  while (!changes_.empty() && changes_.begin()->first < time) {
    const auto change = changes_.extract(changes_.begin());
    const auto& [twin, inputs, is_clock_high] = change.mapped();
    if (!inputs.empty()) twin->restore_inputs(inputs);
    try {
      twin->set_clock(is_clock_high);
    } catch (const Failure&) {
      context_->gotFinish(false);  // the device itself has reported it
    }
    const bool is_last = changes_.empty() || changes_.begin()->first != change.key();
    if (!is_last || change.key() < from_ || change.key() > to_) continue;
    trace_->dump(static_cast<std::uint64_t>(change.key().count()));
    has_dumped_ = true;
  }
  weft_mute_rtl_messages(false);
}

void Waves::commit() {
  write_before(kNever);
  if (!has_dumped_) {
    fmt::print(
        stderr,
        "warning: no RTL has a clock edge within --window; the last of what is traced is at {}\n",
        to_string(last_edge_));
    trace_->dump(static_cast<std::uint64_t>(from_.count()));
  }
  trace_->close();
  file_.require_room();
  file_.commit();
}

}  // namespace weft
