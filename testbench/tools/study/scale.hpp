#pragma once

#include <cstdint>

#include "study/study.hpp"
#include "study/textbook.hpp"

namespace weft {

/// The setting in force for a dotted key; of the first item, for `*`. Null if there is none.
const Node* setting_at(const Node& settings, std::string_view key);

/// The values that a search may give its key, numbered in rising order.
class Scale {
 public:
  /// Throws `InputError` if the scenario is bad, or the key is not one to be sized.
  Scale(Node document, const Goal& goal);

  std::int64_t low() const { return low_; }
  std::int64_t high() const { return high_; }
  Quantity at(std::int64_t number) const;
  Node document_at(std::int64_t number) const { return document_with(at(number)); }
  const std::optional<Textbook>& textbook() const { return textbook_; }

 private:
  Node document_with(const Quantity& value) const;
  bool is_allowed(const Quantity& value) const;
  Quantity find_anchor() const;
  void set_step(const Plan& plan, const Quantity& anchor);
  std::int64_t number_of(const Quantity& value) const;
  /// Of the numbers from one that is allowed to a limit, the farthest that is allowed.
  std::int64_t farthest_allowed(std::int64_t allowed, std::int64_t limit) const;

  Node document_;
  const Goal& goal_;
  Quantity step_;
  bool doubles_ = false;  // the key takes only powers of two
  std::int64_t low_ = 0;
  std::int64_t high_ = 0;
  std::optional<Textbook> textbook_;
};

}  // namespace weft
