#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "weft/spec/nic_spec.hpp"
#include "weft/spec/switch_spec.hpp"

namespace weft {

inline constexpr const char* kRtlFileList = "weft.f";

/// Sources from outside rtl/.
struct UserSources {
  std::filesystem::path folder = "/";  ///< that Verilator runs in
  std::vector<std::string> arguments;  ///< Verilator's
  std::string text;                    ///< one more source, which Weft has written
  bool with_weft_rtl = false;
  std::string replaces;  ///< with all of Weft's RTL but this module

  auto operator<=>(const UserSources&) const = default;
};

/// What is counted for code coverage.
enum class Counting : std::uint8_t { nothing, lines, lines_and_toggles };

/// One module at one size.
struct RtlDesign {
  std::string top;
  std::map<std::string, std::int64_t> parameters;
  bool traced = false;
  Counting counting = Counting::nothing;
  std::optional<UserSources> user;
  std::string allocator;  ///< the module that stands beside iSLIP, if it is not weft_pim

  /// What a tool needs beyond the list of files. Throws `InputError`.
  std::vector<std::string> allocator_arguments(const std::filesystem::path& rtl) const;

  /// That Verilator runs in, given that of Weft's RTL. It is the sources' own, so that a model
  /// which serves every equal copy names none of them.
  std::filesystem::path folder(const std::filesystem::path& rtl) const {
    return user && user->replaces.empty() ? user->folder : rtl;
  }
  auto operator<=>(const RtlDesign&) const = default;
};

std::string describe(const RtlDesign& design);

enum class Fit : std::uint8_t {
  roomy,  ///< with every mode, and sizes rounded well up, so that a few builds serve most scenarios
  exact,  ///< the least that does the job
};

/// Weft's RTL for a device.
RtlDesign design_for(const SwitchSetup& setup, Fit fit);
RtlDesign design_for(const NicSetup& setup, Fit fit);

}  // namespace weft
