// Carries numbers through each schedule, and compares what comes out with the collective's
// definition.

#include "collective/schedule.hpp"

#include <gtest/gtest.h>

#include <deque>
#include <numeric>
#include <set>

#include "support/runs.hpp"
#include "traffic/traffic.hpp"

namespace weft::test {
namespace {

using Effect = Schedule::Effect;
using Transfer = Schedule::Transfer;
/// A number for each byte of each block.
using Buffer = std::vector<std::vector<std::uint64_t>>;

/// Runs the slices of all members in a random order. A message has its data from when it is sent.
class Carrier {
 public:
  Carrier(const Schedule& schedule, std::vector<Buffer> buffers)
      : schedule_(schedule), buffers_(std::move(buffers)) {}

  std::vector<Buffer> run(Rng& rng) {
    std::vector<Strand> strands;
    for (int member = 0; member < schedule_.members(); ++member) {
      for (int channel = 0; channel < schedule_.channels(); ++channel) {
        for (int slice = 0; slice < schedule_.slices(); ++slice)
          strands.push_back({member, channel, slice});
      }
    }
    for (bool has_moved = true; std::exchange(has_moved, false);) {
      for (int left = static_cast<int>(strands.size()); left > 1; --left)
        std::swap(strands[left - 1], strands[rng.below(left)]);
      for (Strand& strand : strands) has_moved |= step(strand);
    }
    for (const Strand& strand : strands)
      EXPECT_EQ(strand.stage, schedule_.stages(strand.channel).size())
          << "member " << strand.member << " waits";
    for (const auto& [way, messages] : wires_)
      EXPECT_TRUE(messages.empty()) << "a message is not received";
    return buffers_;
  }

  std::int64_t most_sent() const { return std::ranges::max(sent_); }

 private:
  struct Strand {
    int member;
    int channel;
    int slice;
    std::size_t stage = 0;
    int round = 0;
    bool has_sent = false;
    std::size_t received = 0;
    Buffer input;  // of an all-to-all's stage, which is not done in place
  };

  std::vector<int> blocks_of(const Strand& strand, const Schedule::Stage& stage,
                             const Transfer& transfer, int first) const {
    if (schedule_.effect() == Effect::reduce) return {0};
    const int position = schedule_.position_of(strand.member, strand.channel);
    std::vector<int> blocks{0};
    int step = 1;
    for (int axis = 0; const GroupAxis& each : schedule_.shape()) {
      std::vector<int> places = span_of(0, each.size);
      if (axis == stage.axis) {
        places = span_of(first, transfer.count);
      } else if ((stage.settled >> axis & 1U) != 0 && schedule_.effect() != Effect::all_to_all) {
        places = {position / step % each.size};
      }
      for (const int below : std::exchange(blocks, {})) {
        for (const int place : places) blocks.push_back(below + place % each.size * step);
      }
      step *= each.size;
      ++axis;
    }
    for (int& block : blocks) block = schedule_.member_at(block, strand.channel);
    return blocks;
  }

  int place_of(int member, int axis) const {
    for (int inner = 0; inner < axis; ++inner) member /= schedule_.shape()[inner].size;
    return member % schedule_.shape()[axis].size;
  }

  void send(const Strand& strand, const Schedule::Stage& stage, const Transfer& transfer) {
    const Buffer& from = strand.input.empty() ? buffers_[strand.member] : strand.input;
    std::vector<std::uint64_t> data;
    for (const int block : blocks_of(strand, stage, transfer, transfer.first))
      data.insert(data.end(), from[block].begin() + transfer.span.from,
                  from[block].begin() + transfer.span.to);
    EXPECT_EQ(std::ssize(data), transfer.bytes);
    sent_[strand.member] += transfer.bytes;
    wires_[{strand.member, transfer.peer, strand.channel, strand.slice}].push_back(data);
  }

  bool receive(const Strand& strand, const Schedule::Stage& stage, const Transfer& transfer) {
    auto& wire = wires_[{transfer.peer, strand.member, strand.channel, strand.slice}];
    if (wire.empty()) return false;
    EXPECT_EQ(std::ssize(wire.front()), transfer.bytes);
    const Effect effect = schedule_.effect();
    const bool adds =
        !stage.is_reversed && (effect == Effect::reduce || effect == Effect::reduce_scatter);
    const int first =
        effect == Effect::all_to_all ? place_of(transfer.peer, stage.axis) : transfer.first;
    std::size_t next = 0;
    for (const int block : blocks_of(strand, stage, transfer, first)) {
      for (std::int64_t at = transfer.span.from; at < transfer.span.to; ++at) {
        std::uint64_t& value = buffers_[strand.member][block][at];
        value = wire.front().at(next++) + (adds ? value : 0);
      }
    }
    wire.pop_front();
    return true;
  }

  bool step(Strand& strand) {
    if (strand.stage == schedule_.stages(strand.channel).size()) return false;
    const Schedule::Stage& stage = schedule_.stages(strand.channel)[strand.stage];
    Round<Transfer> round;
    schedule_.fill(strand.member, strand.channel, strand.slice, stage, strand.round, round);
    if (!std::exchange(strand.has_sent, true)) {
      if (schedule_.effect() == Effect::all_to_all && strand.round == 0)
        strand.input = buffers_[strand.member];
      for (const Transfer& transfer : round.sends) send(strand, stage, transfer);
      return true;
    }
    const std::size_t before = strand.received;
    while (strand.received < round.receives.size() &&
           receive(strand, stage, round.receives[strand.received]))
      ++strand.received;
    if (strand.received < round.receives.size()) return strand.received > before;
    strand.has_sent = false;
    strand.received = 0;
    strand.round = (strand.round + 1) % stage.rounds;
    strand.stage += strand.round == 0 ? 1 : 0;
    return true;
  }

  const Schedule& schedule_;
  std::vector<Buffer> buffers_;  // these two by member
  std::vector<std::int64_t> sent_ = std::vector<std::int64_t>(schedule_.members());
  std::map<std::array<int, 4>, std::deque<std::vector<std::uint64_t>>> wires_;
};

/// What a member must end with in a block, if anything.
std::optional<std::vector<std::uint64_t>> defined(const Task& task,
                                                  const std::vector<Buffer>& inputs, int member,
                                                  int block) {
  std::vector<std::uint64_t> sum(inputs[0][block].size());
  for (const Buffer& input : inputs)
    std::ranges::transform(sum, input[block], sum.begin(), std::plus{});
  const auto only_if = [](bool holds, const auto& value) {
    return holds ? std::optional(value) : std::nullopt;
  };
  switch (task.kind) {
    case Collective::reduce_scatter:
      return only_if(block == member, sum);
    case Collective::all_gather:
      return inputs[block][block];
    case Collective::all_to_all:
      return inputs[block][member];
    case Collective::broadcast:
      return inputs[task.root][block];
    case Collective::reduce:
      return only_if(member == task.root, sum);
    case Collective::gather:
      return only_if(member == task.root, inputs[block][block]);
    case Collective::scatter:
      return only_if(block == member, inputs[task.root][block]);
    default:  // a barrier's sum shows that each has heard from all
      return sum;
  }
}

/// Returns the most bytes that a member has sent.
std::int64_t check(const Task& task, const std::string& algorithm, const Shape& shape,
                   const Slicing& slicing, Rng& rng) {
  const Schedule schedule(task, algorithm, shape, slicing);
  const int members = schedule.members();
  const int blocks = schedule.effect() == Effect::reduce ? 1 : members;
  EXPECT_GE(schedule.block_bytes() * blocks, task.kind == Collective::barrier ? 1 : task.bytes);
  std::vector<Buffer> inputs(members,
                             Buffer(blocks, std::vector<std::uint64_t>(schedule.block_bytes())));
  for (Buffer& buffer : inputs) {
    for (auto& block : buffer) std::ranges::generate(block, [&] { return rng.below(1 << 30); });
  }
  Carrier carrier(schedule, inputs);
  const std::vector<Buffer> outputs = carrier.run(rng);
  for (int member = 0; member < members; ++member) {
    for (int block = 0; block < blocks; ++block) {
      const auto expected = defined(task, inputs, member, block);
      if (!expected || outputs[member][block] == *expected) continue;
      ADD_FAILURE() << algorithm << " " << name_of(task.kind) << " of " << task.bytes << " B on "
                    << members << ": member " << member << " has block " << block << " wrong";
      return 0;
    }
  }
  return carrier.most_sent();
}

class EachAlgorithm : public testing::TestWithParam<const char*> {
 protected:
  static std::vector<Collective> kinds() {
    std::vector<Collective> all;
    for (std::size_t kind = 0; kind < collective_names().size(); ++kind) {
      if (Algorithms::get(GetParam()).pattern_for(static_cast<Collective>(kind)) != nullptr)
        all.push_back(static_cast<Collective>(kind));
    }
    return all;
  }

  Rng rng_{Seed(1)};
};

TEST_P(EachAlgorithm, ComputesEachCollectiveOnGroupsOfAnyShape) {
  std::vector<Shape> shapes{{{4, true}, {4, true}},     {{3, true}, {2, true}, {3}}, {{2}, {5}},
                            {{5, true}, {3, true}},     {{12, false, {1, 5}}},       {{8, true}},
                            {{7, false, {1, 2, 3, 1}}}, {{2, false, {1, 1}}}};
  for (const int servers : {2, 3, 5})
    shapes.push_back({{.size = 6 - servers % 4, .has_rails = true}, {servers}});
  for (const std::vector<int>& firsts : {std::vector{0, 8}, {0, 1, 5}, {0, 3, 4, 7, 9}})
    shapes.push_back({{.size = 11, .uneven_servers = firsts}});
  for (int size = 2; size <= 14; ++size) shapes.push_back({{size, size % 3 == 0}});
  for (const Collective kind : kinds()) {
    for (const Shape& shape : shapes) {
      const Task task{kind, 1 + rng_.below(40 * members_of(shape)),
                      has_root(kind) ? rng_.below(members_of(shape)) : 0};
      check(task, GetParam(), shape, {.channels = rng_.below(4)}, rng_);
    }
  }
}

TEST_P(EachAlgorithm, ComputesEachCollectiveInSlices) {
  for (const Collective kind : kinds()) {
    const Task task{kind, 6 * 6200 + 1, has_root(kind) ? 4 : 0};
    const Shape shape{{3, true}, {2, true}};
    EXPECT_TRUE(kind == Collective::barrier ||
                Schedule(task, GetParam(), shape, {.most = 1024}).slices() > 2);
    check(task, GetParam(), shape, {.most = 1024}, rng_);
  }
}

TEST_P(EachAlgorithm, SendsNoMoreOfAnAllReduceThanItMust) {
  const bool is_tree = std::string(GetParam()) == "tree";
  for (const Shape& shape : {Shape{{4, true}, {3, true}}, Shape{{13}}, Shape{{16}}}) {
    const int members = members_of(shape);
    const std::int64_t bytes = 24 * members;
    EXPECT_EQ(check({Collective::all_reduce, bytes}, GetParam(), shape, {}, rng_),
              is_tree ? 2 * bytes : 2 * (members - 1) * bytes / members);
  }
}

constexpr std::array kAlgorithms{
    "direct", "halving-doubling", "hierarchical", "multi-path", "multi-ring", "ring", "tree"};
INSTANTIATE_TEST_SUITE_P(Schedule, EachAlgorithm, testing::ValuesIn(kAlgorithms));

TEST(Schedule, EveryAlgorithmIsTested) {
  std::vector<std::string> names = Algorithms::names();
  // These have tests of their own.
  std::erase_if(names,
                [](const std::string& name) { return name == "in-switch" || name == "nvls"; });
  EXPECT_EQ(names, std::vector<std::string>(kAlgorithms.begin(), kAlgorithms.end()));
}

TEST(Schedule, MultiRingLoadsEachLinkOfAMeshAlike) {
  for (int size = 2; size <= 17; ++size) {
    const std::int64_t block = std::int64_t{2} * (size - 1);
    const Schedule schedule({Collective::reduce_scatter, block * size}, "multi-ring",
                            {{size, true}}, {});
    Round<Transfer> round;
    for (int member = 0; member < size; ++member) {
      schedule.fill(member, 0, 0, schedule.stages(0)[0], 0, round);
      std::vector<std::int64_t> bytes(size);
      for (const Transfer& send : round.sends) bytes[send.peer] += send.bytes;
      EXPECT_EQ(std::ranges::count(bytes, 2), size - 1) << size;
    }
  }
}

TEST(Shape, FollowsTheLevelsThatDivideAGroupEvenly) {
  const auto shape = [](const std::string& fabric, const std::string& hosts) {
    const Plan plan = plan_of(fabric + "\ntraffic: {collective: barrier, hosts: " + hosts + "}");
    return shape_of(plan.topology, plan.traffic.workload.jobs[0].hosts);
  };
  const std::string mesh = "topology: {kind: full-mesh, dimensions: [4, 3]}";
  EXPECT_EQ(shape(mesh, "12"), (Shape{{4, true}, {3, true}}));
  EXPECT_EQ(shape(mesh, "'H1..H9:4'"), (Shape{{3, true}}));
  EXPECT_EQ(shape(mesh, "[H0, H1, H6, H7]"), (Shape{{2, true}, {2, false}}));
  EXPECT_EQ(shape(mesh, "5"), (Shape{{5, false}}));
  EXPECT_EQ(shape(kRig, "8"), (Shape{{4}, {2}}));
  EXPECT_EQ(shape("topology: {kind: fat-tree, radix: 4}", "16"), (Shape{{2}, {2}, {4}}));
}

}  // namespace
}  // namespace weft::test
