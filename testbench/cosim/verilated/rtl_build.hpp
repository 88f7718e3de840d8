#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string>

#include "pins/rtl_design.hpp"

namespace weft {

enum class Effort : std::uint8_t;

/// An edited copy of rtl/ or, if none is given, the one that comes with Weft. Throws `InputError`.
std::filesystem::path rtl_folder(const std::filesystem::path& copy);
/// The files that it lists, but for the packages.
std::vector<std::filesystem::path> rtl_modules(const std::filesystem::path& sources);
/// Every source under the folder, with its name, so that no edit can go unnoticed.
std::string rtl_contents(const std::filesystem::path& sources);

/// In the generated code of any model that has an instance of a user's stand-in.
inline constexpr const char* kStandInMark = "weft_stand_in_is_here";

/// Verilates designs on demand, and keeps each result under a hash of all that went into it.
class RtlBuilder {
 public:
  /// `sources` is a copy of rtl/; by default the one that comes with Weft.
  explicit RtlBuilder(const std::filesystem::path& sources = {});

  const std::filesystem::path& sources() const { return sources_; }

  /// A shared library. Throws `InputError`, with Verilator's own words if it refuses the RTL.
  std::filesystem::path library(const RtlDesign& design) { return built(design).library; }
  bool has_stand_in(const RtlDesign& design) { return built(design).has_stand_in; }
  /// Builds them side by side, which is quicker than asking for each library in turn.
  void build(const std::set<RtlDesign>& designs);
  /// Puts the designs among those that come with this build of Weft, and gives their libraries.
  std::set<std::filesystem::path> prebuild(const std::set<RtlDesign>& designs);

 private:
  struct Built {
    std::filesystem::path library;
    bool has_stand_in = false;
  };

  const Built& built(const RtlDesign& design);
  Built build_own(const RtlDesign& design);
  Built build_users(const RtlDesign& design) const;
  std::string file_name(const RtlDesign& design, Effort effort);
  std::filesystem::path build_in(const std::filesystem::path& folder, const RtlDesign& design,
                                 Effort effort);

  std::filesystem::path sources_;
  std::string contents_;
  std::map<RtlDesign, Built> known_;
};

}  // namespace weft
