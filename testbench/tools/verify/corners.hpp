#pragma once

#include <algorithm>
#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace weft {

/// Functional coverage: how often each corner has been seen on the pins. A corner counts from the
/// first time that it is looked for.
class Corners {
 public:
  struct Corner {
    std::string name;
    int bins = 1;
    std::set<int> bins_hit;
    std::int64_t hits = 0;

    void serialize(auto& archive) { archive(name, bins, bins_hit, hits); }
  };

  void note(std::string_view name, bool is_hit, int bin = 0, int bins = 1) {
    Corner& corner = find(name, bins);
    if (!is_hit) return;
    ++corner.hits;
    corner.bins_hit.insert(bin);
  }
  void add(const Corner& more) {
    Corner& corner = find(more.name, more.bins);
    corner.hits += more.hits;
    corner.bins_hit.insert(more.bins_hit.begin(), more.bins_hit.end());
  }
  const std::vector<Corner>& all() const { return corners_; }
  void serialize(auto& archive) { archive(corners_); }

 private:
  Corner& find(std::string_view name, int bins) {
    const auto found = std::ranges::find(corners_, name, &Corner::name);
    if (found != corners_.end()) return *found;
    Corner& added = corners_.emplace_back();
    added.name = name;
    added.bins = bins;
    return added;
  }

  std::vector<Corner> corners_;
};

}  // namespace weft
