#include "collective/schedule.hpp"

#include <algorithm>
#include <ranges>

#include "system/rng.hpp"
#include "weft/base/integer.hpp"

namespace weft {
namespace {

using Effect = Schedule::Effect;

/// Filling a pipeline then takes under a hundredth of its time.
constexpr int kSlicesForEachHop = 128;
constexpr int kMostSlices = 1 << 20;
/// A ring's share of a slice must not be empty, and a mesh has fewer rings than this.
constexpr std::int64_t kLeastSliceBytes = 1024;

Effect effect_of(Collective kind, const Algorithm& algorithm) {
  if (kind == Collective::all_to_all) return Effect::all_to_all;
  if (kind == Collective::gather || kind == Collective::scatter) return Effect::gather;
  return !has_root(kind) &&
                 (algorithm.reduce_scatter != nullptr || algorithm.in_switches != nullptr)
             ? Effect::reduce_scatter
             : Effect::reduce;
}

}  // namespace

Schedule::Schedule(const Task& task, const std::string& name, const Shape& shape,
                   const Slicing& slicing)
    : algorithm_(name),
      members_(members_of(shape)),
      root_(task.root),
      is_rooted_(has_root(task.kind)),
      order_(slicing.order),
      at_once_(slicing.at_once),
      crosses_servers_(slicing.crosses_servers) {
  const Algorithm& algorithm = Algorithms::get(name);
  if (members_ > 1) shape_ = algorithm.arrange(shape);
  for (int step = 1; const GroupAxis& axis : shape_)
    steps_.push_back(std::exchange(step, step * axis.size));
  effect_ = effect_of(task.kind, algorithm);
  const std::int64_t blocks = effect_ == Effect::reduce ? 1 : members_;
  block_ = task.kind == Collective::barrier
               ? 1
               : divide_up(std::max<std::int64_t>(task.bytes, 1), blocks);

  if (members_ > 1) {
    rails_ = rails_of(shape);
    uneven_servers_ = shape.front().uneven_servers;
  }
  funnels_ = rails_ > 1 && (effect_ == Effect::reduce ||
                            (effect_ == Effect::reduce_scatter && algorithm.is_one_ring));
  uses_switches_ = members_ > 1 && algorithm.in_switches != nullptr;
  const int copies = count_copies(block_ * blocks / members_, slicing);
  // In the switches, an algorithm's variants take turns.
  const int variants = uses_switches_ ? 1 : algorithm.variants;

  const auto with_own_links = static_cast<int>(
      std::ranges::find(shape_, false, &GroupAxis::has_own_links) - shape_.begin());
  const int rotations = algorithm.rotates ? std::max(with_own_links, 1) : 1;
  // Each rail has every variant.
  const int of_one_variant = funnels_ ? copies : rotations;
  for (int channel = 0; channel < copies * rotations * variants; ++channel) {
    channels_.push_back(stages_for(task.kind, algorithm, channel % rotations, rotations,
                                   channel / of_one_variant % algorithm.variants));
  }
  for (const Stage& stage : channels_.front()) {
    if (stage.pattern->depth != nullptr) depth_ += stage.pattern->depth(shape_[stage.axis]);
  }
  // On one axis, slices only hide a ring's latency, for which two will do.
  const int most_on_one_axis = effect_ != Effect::reduce_scatter ? 1
                               : uses_switches_                  ? algorithm.slices
                                                                 : 2;
  const int usual =
      shape_.size() > 1 ? algorithm.slices : std::min(algorithm.slices, most_on_one_axis);
  slices_ =
      count_slices(depth_ > 1 && !uses_switches_ ? kSlicesForEachHop * depth_ : usual, slicing);
}

std::vector<Schedule::Stage> Schedule::stages_for(Collective kind, const Algorithm& algorithm,
                                                  int first_axis, int rotated_axes,
                                                  int variant) const {
  std::vector<Stage> forwards;
  std::uint32_t settled = 0;
  for (int turn = 0; turn < std::ssize(shape_); ++turn) {
    const int axis = turn < rotated_axes ? (first_axis + turn) % rotated_axes : turn;
    const Pattern& pattern = uses_switches_ ? *algorithm.in_switches(kind, shape_, axis)
                             : shape_[axis].has_rails && algorithm.in_server != nullptr
                                 ? *algorithm.in_server
                                 : *algorithm.pattern_for(kind);
    forwards.push_back({&pattern, axis, settled, false, variant, pattern.rounds(shape_[axis])});
    settled |= 1U << axis;
  }
  const bool only_spreads = kind == Collective::all_gather || kind == Collective::broadcast ||
                            kind == Collective::scatter;
  if (!only_spreads && kind != Collective::all_reduce && kind != Collective::barrier)
    return forwards;
  std::vector<Stage> stages = only_spreads ? std::vector<Stage>() : forwards;
  for (const Stage& stage : std::views::reverse(forwards))
    stages.emplace_back(stage).is_reversed = true;
  return stages;
}

int Schedule::count_copies(std::int64_t bytes_of_member, const Slicing& slicing) const {
  if (!uses_switches_) return slicing.channels != 0 ? slicing.channels : funnels_ ? rails_ : 1;
  // Sums must meet in one switch, so each channel keeps to one link.
  if (slicing.channels != 0) return divide_up(slicing.channels, slicing.planes) * slicing.planes;
  return static_cast<int>(
      std::clamp<std::int64_t>(bytes_of_member / kLeastSliceBytes, 1, slicing.planes));
}

int Schedule::count_slices(int wanted, const Slicing& slicing) const {
  const std::int64_t bytes = block_ / channels();
  const auto fitting = [&](std::int64_t least) {
    return bytes / std::max(least, kLeastSliceBytes);
  };
  const std::int64_t slices =
      slicing.most != 0 ? std::min(divide_up(bytes, slicing.most), fitting(0))
                        : std::min<std::int64_t>(
                              wanted, std::max(fitting(slicing.in_flight),
                                               std::min<std::int64_t>(fitting(slicing.packet), 2)));
  return static_cast<int>(std::clamp<std::int64_t>(slices, 1, kMostSlices));
}

bool Schedule::keep_sums_within(std::int64_t bytes, int at_once) {
  const std::int64_t of_block = bytes / members_;
  at_once_ = static_cast<int>(std::clamp<std::int64_t>(of_block / kLeastSliceBytes, 2, at_once));
  if (of_block < at_once_) return false;
  const std::int64_t of_channel = divide_up<std::int64_t>(block_, channels());
  const std::int64_t slices =
      std::max<std::int64_t>(slices_, divide_up(of_channel, of_block / at_once_));
  slices_ = static_cast<int>(std::min<std::int64_t>(slices, kMostSlices));
  return slices <= kMostSlices;
}

std::int64_t Schedule::blocks_in_part(int position, int root, const Stage& stage) const {
  std::int64_t blocks = 1;
  for (int axis = 0; axis < std::ssize(shape_); ++axis) {
    const bool is_settled = (stage.settled >> axis & 1U) != 0;
    if (effect_ == Effect::reduce) {
      if (is_settled && place_of(position, axis) != place_of(root, axis)) return 0;
    } else if (axis != stage.axis && (!is_settled || effect_ == Effect::all_to_all)) {
      blocks *= shape_[axis].size;
    }
  }
  return blocks;
}

Schedule::Server Schedule::server_of(int member) const {
  if (uneven_servers_.empty()) return {member - member % rails_, rails_};
  const auto next = std::ranges::upper_bound(uneven_servers_, member);
  return {next[-1], (next == uneven_servers_.end() ? members_ : *next) - next[-1]};
}

int Schedule::rail_between(int from, int to, int channel) const {
  if (rails_ == 1 || !crosses_servers_) return kNoRail;
  const Server own = server_of(from);
  const Server other = server_of(to);
  const int rail = funnels_ ? channel % rails_ : to - other.first;
  return own.first == other.first || rail >= own.size ? kNoRail : rail;
}

void Schedule::fill(int member, int channel, int slice, const Stage& stage, int round,
                    Round<Transfer>& transfers) const {
  transfers.clear();
  const Bytes all = Bytes{0, block_}.part(channel, channels());
  const Bytes own = slice == kAllSlices ? all : all.part(slice, slices_);
  const int position = position_of(member, channel);
  const int root_position = is_rooted_ ? position_of(root_, channel) : 0;
  const std::int64_t blocks = blocks_in_part(position, root_position, stage);
  if (blocks == 0 || own.size() == 0) return;

  const GroupAxis& axis = shape_[stage.axis];
  const int place = place_of(position, stage.axis);
  const int root = place_of(root_position, stage.axis);
  static Round<Move> moves;  // kept for its memory
  moves.clear();
  stage.pattern->add_moves(
      {axis, (place - root + axis.size) % axis.size, stage.variant, stage.is_reversed, root},
      stage.is_reversed ? stage.rounds - 1 - round : round, moves);
  const auto convert = [&](const std::vector<Move>& from, std::vector<Transfer>& to) {
    for (const Move& move : from) {
      const Bytes span = own.part(move.share, move.shares);
      if (span.size() == 0) continue;
      const int peer = member_at(
          position + ((move.peer + root) % axis.size - place) * steps_[stage.axis], channel);
      to.push_back({peer, span.size() * blocks * move.count, span, (move.first + root) % axis.size,
                    move.count,
                    &to == &transfers.sends && move.via == Via::unicast
                        ? rail_between(member, peer, channel)
                        : kNoRail,
                    move.via});
    }
  };
  convert(moves.sends, stage.is_reversed ? transfers.receives : transfers.sends);
  convert(moves.receives, stage.is_reversed ? transfers.sends : transfers.receives);
  if (order_ && stage.pattern == &kDirect) Rng(*order_ / member / channel).shuffle(transfers.sends);
}

}  // namespace weft
