#pragma once

#include <boost/json/value.hpp>
#include <cstdio>
#include <optional>
#include <string>

#include "input/input_error.hpp"
#include "report/json_text.hpp"
#include "system/output_file.hpp"

namespace weft {

/// Where a command's result goes: text to standard output, and JSON where --json says.
/// A file is opened at once, so that a bad path is found before the run.
class Destination {
 public:
  explicit Destination(const std::string& json) : json_replaces_text_(json == "-") {
    if (!json.empty() && !json_replaces_text_) file_.emplace(json);
  }

  bool shows_text() const { return !json_replaces_text_; }

  void deliver(const boost::json::value& result, const std::string& text) {
    if (file_) {
      file_->write(to_json_text(result));
      file_->commit();
    }
    const std::string out = shows_text() ? text : to_json_text(result);
    if (std::fwrite(out.data(), 1, out.size(), stdout) != out.size() || std::fflush(stdout) != 0) {
      throw InputError("weft: cannot write to standard output");
    }
  }

 private:
  bool json_replaces_text_;
  std::optional<OutputFile> file_;
};

}  // namespace weft
