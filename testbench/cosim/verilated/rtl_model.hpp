#pragma once

#include <algorithm>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "pins/pin_device.hpp"
#include "pins/pin_table.hpp"
#include "verilated/code_coverage.hpp"
#include "weft/base/random.hpp"

class VerilatedContext;
class VerilatedFstC;

namespace weft {

std::shared_ptr<VerilatedContext> make_rtl_context(bool starts_from_zeros = false);

/// One instance of a Verilated module, loaded from the library that RtlBuilder made. Its registers
/// and memories start with random contents. It throws `Failure` if an assertion fails.
class RtlModel final : public PinDevice {
 public:
  RtlModel(const std::filesystem::path& library, const std::string& name, Seed seed,
           std::shared_ptr<VerilatedContext> context = make_rtl_context());
  RtlModel(const RtlModel&) = delete;
  RtlModel& operator=(const RtlModel&) = delete;
  ~RtlModel() override;

  const PinTable& table() const { return table_; }
  bool has_pin(const std::string& name) const override { return pins_.contains(name); }
  /// Throws `InputError` if the module has none of that name.
  Pin pin(const std::string& name) const override;

  /// The pins that are ticked; by default clk_i.
  const std::vector<std::string>& clocks() const { return clock_names_; }
  void set_clocks(std::vector<std::string> names);
  void set_clock(bool high);
  /// Lets the outputs follow the inputs.
  void settle() { set_clock(false); }
  void tick(Cycle now = kSetUpCycle) override {
    tick(now, [] {});
  }
  /// Calls `once_settled` just before the edge.
  void tick(Cycle now, const auto& once_settled) {
    if (ticks_++ <= unchecked_ticks_) wake_up();
    if (before_tick) before_tick(now);
    set_clock(false);
    once_settled();
    set_clock(true);
  }

  /// The values on all inputs, as `restore_inputs` of another instance takes them.
  std::vector<std::byte> save_inputs() const;
  void restore_inputs(const std::vector<std::byte>& saved);
  void trace_into(VerilatedFstC& file);
  /// Assertions are off for so many ticks from power-on, while reset clears the random state.
  void assert_from(int tick) { unchecked_ticks_ = std::max(tick, kPowerOnTicks); }
  /// Before the first tick of a model that counts. Its sources are in `folder`.
  void count_coverage(std::filesystem::path folder) { sources_ = std::move(folder); }
  /// The toggles from a random power-on into reset are not the stimulus's, and are left out.
  void add_coverage_to(CodeCoverage& coverage) const;

  std::function<void(Cycle)> before_tick;

 private:
  struct Library;
  static constexpr int kPowerOnTicks = 2;

  std::string counts() const;
  void wake_up();

  void add_pin(PinSpec spec, Pin pin);

  const Library& library_;
  std::shared_ptr<VerilatedContext> context_;
  void* top_ = nullptr;
  PinTable table_;
  std::map<std::string, Pin> pins_;
  std::vector<Pin> inputs_;
  std::vector<std::string> clock_names_;
  std::vector<Pin> clocks_;
  std::filesystem::path sources_;
  std::int64_t ticks_ = 0;
  int unchecked_ticks_ = kPowerOnTicks;
  std::string power_on_counts_;
};

}  // namespace weft
