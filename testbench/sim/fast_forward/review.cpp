// Which streams go as packets, and which are skipped.

#include <algorithm>

#include "fast_forward/fast_forward.hpp"

namespace weft {

void FastForward::ask_for_review() {
  review_at_ = std::min(review_at_, (now_ / review_period_ + 1) * review_period_);
}

void FastForward::list(int number) {
  if (!std::exchange(streams_[number].is_listed, true)) unskipped_.push_back(number);
}

void FastForward::reach(int number) {
  if (std::exchange(streams_[number].reached_in, reviews_) != reviews_) reached_.push_back(number);
}

/// It marks the links on which all streams must have packets.
void FastForward::reach_from(int number, bool is_unpredictable) {
  Stream& stream = streams_[number];
  // Pauses and full buffers can hold such a stream up on any link.
  const bool is_wary = is_unpredictable || !is_explained(stream);
  // Any packet can delay a short message, or one that has yet to start.
  const bool meets_all = stream.needs_packets_until > now_ || has_short_message(stream);
  Time missed_queue{};
  for (const Footprint::Use& use : shares_.uses(number)) {
    const bool contends = !use.is_for_acknowledgements && shares_.is_contended(use.link);
    if (!(is_wary || contends) || link_reached_in_[use.link] == reviews_) continue;
    if (meets_all || contends) link_reached_in_[use.link] = reviews_;
    shares_.for_each_user(use.link, [&](int other, bool acknowledges) {
      const Stream& neighbour = streams_[other];
      const bool is_in_the_way =
          meets_all || acknowledges || use.is_for_acknowledgements || neighbour.is_queued();
      if ((contends && !acknowledges) || (is_wary && is_in_the_way)) reach(other);
      if (neighbour.is_skipped && !acknowledges)
        missed_queue = std::max(missed_queue, neighbour.queued_for);
    });
  }
  if (is_unpredictable && stream.is_active) stream.missed_queues += missed_queue;
}

/// Those that are not predictable, all that could affect one of them, and onward over every link on
/// which streams contend.
const std::vector<int>& FastForward::streams_that_need_packets() {
  reached_.clear();
  for (const int number : unskipped_) {
    const Stream& stream = streams_[number];
    if (stream.needs_packets_until > now_ || (stream.is_active && !is_predictable(stream)))
      reach(number);
  }
  const std::size_t unpredictable = reached_.size();
  // A rate that a round trip sets hangs on just how full its neighbours keep its links, and so on
  // the acknowledgements that they meet in turn.
  for (std::size_t next = 0; next < unpredictable; ++next) {
    if (streams_[reached_[next]].is_unexplained) reach_from(reached_[next], true);
  }
  const std::size_t wary = reached_.size();
  for (std::size_t next = 0; next < reached_.size(); ++next)
    reach_from(reached_[next], next < wary);
  return reached_;
}

void FastForward::review() {
  review_at_ = kNever;
  ++reviews_;
  for (const int number : streams_that_need_packets()) {
    if (streams_[number].is_skipped) end_skip(number);
  }
  const auto is_reached = [&](const Footprint::Use& use) {
    return link_reached_in_[use.link] == reviews_;
  };
  Time next = kNever;
  std::erase_if(unskipped_, [&](int number) {
    Stream& stream = streams_[number];
    if (stream.needs_packets_until > now_) next = std::min(next, stream.needs_packets_until);
    if (stream.reached_in == reviews_) {
      stream.waits_until = stream.was_cut_short ? kNever : Time{};
      return false;
    }
    // What reached it may only pause between messages, and each skip that ends at once loses time.
    stream.waits_until = std::min(stream.waits_until, now_ + plan_.round_trip);
    if (stream.waits_until > now_) {
      next = std::min(next, stream.waits_until);
      return false;
    }
    if (stream.is_active || stream.known.has_any()) {
      if (!stream.is_active && std::ranges::any_of(shares_.uses(number), is_reached)) return false;
      begin_skip(number);
    }
    stream.is_listed = false;
    return true;
  });
  review_at_ = next == kNever ? kNever : (next / review_period_ + 1) * review_period_;
  apply_shares();
}

}  // namespace weft
