#pragma once

#include <boost/json/object.hpp>
#include <string>
#include <vector>

#include "report/check_row.hpp"
#include "vectors/verdicts.hpp"

namespace weft {

/// The verdicts of `weft check`, for a person and for a script.
class CheckReport {
 public:
  void add(const Vector& vector, const Judgement& judgement);

  /// Checking nothing is no pass.
  bool passed() const { return failed_ == 0 && !checks_.empty(); }
  const std::vector<CheckRow>& checks() const { return checks_; }
  std::string text() const;
  boost::json::object json() const;

 private:
  std::string text_;
  std::vector<CheckRow> checks_;
  std::vector<CheckRow> figures_;
  std::vector<TableComparison> comparisons_;
  std::size_t failed_ = 0;
};

}  // namespace weft
