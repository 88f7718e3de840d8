#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "cosim/pin.hpp"
#include "weft/base/random.hpp"

class VerilatedContext;
class VerilatedFstC;

namespace weft {

/// A context in which registers and memories start with random contents.
std::shared_ptr<VerilatedContext> make_rtl_context(Seed seed);

/// One instance of a Verilated module, loaded from the library that RtlBuilder made.
class RtlModel {
 public:
  RtlModel(const std::filesystem::path& library, const std::string& name,
           std::shared_ptr<VerilatedContext> context);
  RtlModel(const RtlModel&) = delete;
  RtlModel& operator=(const RtlModel&) = delete;
  ~RtlModel();

  bool has_pin(const std::string& name) const { return pins_.contains(name); }
  /// Throws `InputError` if the module has none of that name.
  Pin pin(const std::string& name) const;

  /// Settles the logic. Throws `Failure` if an assertion fails.
  void eval();
  void set_clock(bool high);
  /// One cycle: the clock falls, and rises.
  void tick();

  /// The values on all inputs, as `restore_inputs` of another instance takes them.
  std::vector<std::byte> save_inputs() const;
  void restore_inputs(const std::vector<std::byte>& saved);
  void trace_into(VerilatedFstC& file);

 private:
  struct Library;

  const Library& library_;
  std::shared_ptr<VerilatedContext> context_;
  void* top_ = nullptr;
  std::map<std::string, Pin> pins_;
  Pin clock_;
};

}  // namespace weft
