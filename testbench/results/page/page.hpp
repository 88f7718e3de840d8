#pragma once

#include <boost/json/object.hpp>
#include <filesystem>
#include <string>

#include "result/result.hpp"

namespace weft {

/// One HTML page that shows some results, and needs no other file. Throws `InputError`.
class Page {
 public:
  /// Finds the chart library at once.
  Page();

  /// `result` is `run` as JSON.
  void add_run(const std::string& name, const RunResult& run, const boost::json::object& result);
  /// The JSON of any command.
  void add(const std::string& name, const boost::json::object& result);
  /// Returns the result that it has read.
  boost::json::object add_file(const std::filesystem::path& file);

  std::string html() const;

 private:
  std::string library_;
  boost::json::array views_;
};

}  // namespace weft
