#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>

namespace weft {

/// Looks for the least whole number in a range that passes a costly test. It asks about each once.
class Search {
 public:
  Search(std::int64_t low, std::int64_t high, std::function<bool(std::int64_t)> passes)
      : low_(low), high_(high), passes_(std::move(passes)) {}

  /// Tries the whole range in doublings, narrows in on the lowest pass, and tries both sides of it.
  void explore();
  /// Tries `guess` and the number below it, and goes further only if they do not settle it.
  void confirm(std::int64_t guess);

  /// It passes, and the number below it fails or is out of range.
  std::optional<std::int64_t> least() const;
  /// The highest that fails though a lower one passes.
  std::optional<std::int64_t> relapse() const;

 private:
  bool passes(std::int64_t number);
  void narrow();

  std::int64_t low_;
  std::int64_t high_;
  std::function<bool(std::int64_t)> passes_;
  std::map<std::int64_t, bool> known_;
};

}  // namespace weft
