#include "measure/latency_split.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "weft/base/failure.hpp"

namespace weft {

LatencyParts split_latency(const Transmission& arrival) {
  const PacketMetadata& metadata = arrival.packet.metadata;
  const Time serialisation = metadata.serialisation + arrival.tail - arrival.head;
  const Time queueing = arrival.tail - metadata.sent - serialisation - metadata.wire -
                        metadata.pipeline - metadata.credit;
  if (queueing < Time{})
    throw Failure(to_string(arrival.packet.header) + " has come sooner than its path allows");
  const Time held = std::min(metadata.held, metadata.sent - metadata.created);
  return {metadata.sent - metadata.created - held,
          serialisation,
          metadata.wire,
          metadata.pipeline,
          queueing,
          metadata.credit + held};
}

void LatencySplit::Sums::add(const Sums& other) {
  std::ranges::transform(parts, other.parts, parts.begin(), std::plus{});
  count += other.count;
}

LatencySplit::Sums& LatencySplit::sums_of(std::size_t rank) {
  if (rank / kPage >= pages_.size()) pages_.resize(rank / kPage + 1);
  std::vector<Sums>& page = pages_[rank / kPage];
  if (page.empty()) page.resize(kPage);
  return page[rank % kPage];
}

void LatencySplit::merge(const LatencySplit& other) {
  for (std::size_t page = 0; page < other.pages_.size(); ++page) {
    for (std::size_t rank = page * kPage; const Sums& sums : other.pages_[page])
      sums_of(rank++).add(sums);
  }
  count_ += other.count_;
}

void LatencySplit::add(std::size_t rank, const LatencyParts& parts) {
  Sums& sums = sums_of(rank);
  for (std::size_t part = 0; part < parts.size(); ++part)
    sums.parts[part] += static_cast<Wide>(parts[part].count());
  ++sums.count;
  ++count_;
}

LatencySplit::Mean LatencySplit::of_slowest(double share) const {
  const auto wanted = static_cast<std::uint64_t>(std::ceil(share * static_cast<double>(count_)));
  Sums all;
  for (const std::vector<Sums>& page : std::views::reverse(pages_)) {
    for (const Sums& sums : std::views::reverse(page)) {
      if (all.count >= wanted) break;
      all.add(sums);
    }
  }
  Mean mean{.samples = all.count};
  // Rounding the running sum, and not each part, keeps the total exact.
  Wide running = 0;
  Time given{};
  for (std::size_t part = 0; part < all.parts.size() && all.count > 0; ++part) {
    running += all.parts[part];
    mean.parts[part] =
        Time{static_cast<std::int64_t>((running + all.count / 2) / all.count)} - given;
    given += mean.parts[part];
  }
  return mean;
}

}  // namespace weft
