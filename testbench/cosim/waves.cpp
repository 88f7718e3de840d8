#include "cosim/waves.hpp"

#include <verilated.h>
#include <verilated_fst_c.h>

#include <algorithm>

#include "weft/kernel/agenda.hpp"

namespace weft {

Waves::Waves(const std::filesystem::path& file)
    : file_(file), context_(make_rtl_context(Seed())), trace_(std::make_unique<VerilatedFstC>()) {
  context_->traceEverOn(true);
}

Waves::~Waves() = default;

RtlModel& Waves::add(const std::filesystem::path& library, const std::string& name, Clock clock) {
  longest_period_ = std::max(longest_period_, clock.period());
  twins_.push_back(std::make_unique<RtlModel>(library, name, context_));
  twins_.back()->trace_into(*trace_);
  return *twins_.back();
}

void Waves::record(RtlModel& twin, std::vector<std::byte> inputs, Time edge, Clock clock) {
  changes_.emplace(std::max(edge - clock.period() / 2, Time{}), Change{&twin, std::move(inputs)});
  changes_.emplace(edge, Change{&twin, {}});
  write_before(kernel_time() - longest_period_);
}

void Waves::write_before(Time time) {
  if (!trace_->isOpen()) {
    trace_->set_time_unit("1ps");
    trace_->set_time_resolution("1ps");
    trace_->open(file_.draft().c_str());
  }
  while (!changes_.empty() && changes_.begin()->first < time) {
    const auto change = changes_.extract(changes_.begin());
    const auto& [twin, inputs] = change.mapped();
    if (!inputs.empty()) twin->restore_inputs(inputs);
    twin->set_clock(inputs.empty());
    if (changes_.empty() || changes_.begin()->first != change.key()) {
      trace_->dump(static_cast<std::uint64_t>(change.key().count()));
    }
  }
}

void Waves::commit() {
  write_before(kNever);
  trace_->close();
  file_.commit();
}

}  // namespace weft
