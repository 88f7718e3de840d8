#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "pins/beat_bits.hpp"
#include "pins/reference_device.hpp"
#include "system/output_file.hpp"

namespace weft {

/// What a reference is given and what it answers, edge by edge, in a folder beside a SystemVerilog
/// bench that replays it. docs/own-bench.md has the format. Throws `InputError`.
class Recording {
 public:
  /// The bench instantiates module `top` with the parameters.
  Recording(const std::filesystem::path& folder, const std::string& top,
            const std::map<std::string, std::int64_t>& parameters, const PinTable& pins);

  /// After each of the reference's ticks. While it is being set up its answers do not count.
  void add(const ReferenceDevice& reference, bool is_running);
  void commit();

 private:
  OutputFile stimulus_;
  OutputFile response_;
  OutputFile bench_;
  OutputFile instance_;
  std::vector<std::string> written_;  // for each pin and port in turn: its latest value
  std::int64_t step_ = 0;
};

}  // namespace weft
