#pragma once

#include <filesystem>
#include <string>

#include "pins/rtl_design.hpp"
#include "system/files.hpp"

namespace weft {

enum class Effort : std::uint8_t {
  full,
  quick,  ///< to build, and slow to run; `WEFT_QUICK_RTL=1` asks for it
};

/// All that decides a model, but for its sources.
std::string recipe_of(const RtlDesign& design, Effort effort);

/// The C++ that Verilator makes of a design. Throws `InputError`, with the tools' own words.
class Verilation {
 public:
  /// `rtl` is Weft's folder, or a copy of it.
  Verilation(const RtlDesign& design, Effort effort, const std::filesystem::path& rtl);

  /// It changes with any file that Verilator has read, however that was found.
  std::string generated_code() const;
  const std::string& warnings() const { return warnings_; }
  /// The bytes of a shared library for RtlModel.
  std::string compile() const;

 private:
  std::vector<std::string> source_arguments(const std::filesystem::path& rtl) const;
  std::string run(const std::vector<std::string>& command,
                  const std::filesystem::path& folder) const;

  const RtlDesign& design_;
  Effort effort_;
  ScratchFolder work_;
  std::string warnings_;
};

}  // namespace weft
