#include "software/kernel_plan.hpp"

#include <algorithm>
#include <cmath>

namespace weft {
namespace {

/// NCCL's sizes for one thread block, in bytes of data.
struct BlockSizes {
  double least;  // of a collective, for each block that it uses
  double chunk;  // that goes to a peer at a time: an eighth of their buffer
  double pass;   // that a peer can send on, before the rest has come
};
/// By protocol.
constexpr std::array kBlockSizes{BlockSizes{4096, 32768, 4096}, BlockSizes{5120, 576000, 32768},
                                 BlockSizes{32768, 524288, 524288}};
/// Round a ring, Simple sends four chunks as two slices, neither of less than this.
constexpr double kLeastRingSlice = 32768;
/// A send is cut into these for each block: through the proxy, and to a peer's memory.
constexpr double kSendChunk = 131072;
constexpr double kLocalSendChunk = 524288;

const BlockSizes& sizes_of(Protocol protocol) { return kBlockSizes[static_cast<int>(protocol)]; }

double ps_per_byte(double bytes_per_second) {
  return bytes_per_second > 0 ? 1e12 / bytes_per_second : 0;
}
double bytes_per_second(Rate rate) { return static_cast<double>(rate.bits_per_second()) / 8; }

KernelPlan plan_costs(const Software& software, const GroupLinks& links, Protocol protocol,
                      int blocks, int channels, double scale) {
  const ProtocolCosts& costs = software.costs(protocol);
  const auto scaled = [&](Time time) {
    return Time{std::llround(static_cast<double>(time.count()) / scale)};
  };
  const double share = costs.efficiency / channels;
  return {.protocol = protocol,
          .blocks = blocks,
          .launch = scaled(costs.launch),
          .step = scaled(costs.step),
          .proxy_time = scaled(software.proxy_time),
          .proxy_latency = scaled(costs.proxy_latency),
          .efficiency = costs.efficiency,
          .copy = ps_per_byte(bytes_per_second(costs.block_rate) * blocks / channels),
          .reduce = ps_per_byte(bytes_per_second(software.reduce_rate) / channels),
          .proxy = costs.proxy_rate ? ps_per_byte(bytes_per_second(*costs.proxy_rate)) : 0,
          .local_link = ps_per_byte(links.local_rate * share),
          .nic_link = ps_per_byte(links.nic_rate * share),
          .staged_bytes = std::llround(std::max(kSendChunk / scale, 1.0)),
          .last_bytes = std::llround(std::max(
              blocks * (links.nodes == 1 ? kLocalSendChunk : kSendChunk) / channels / scale, 1.0))};
}

int blocks_for(const Software& software, const GroupLinks& links, const LibraryChoice& choice,
               Collective kind, double bytes) {
  if (is_made_of_sends(kind))
    return std::clamp(static_cast<int>(std::min(bytes / sizes_of(choice.protocol).least, 1e6)),
                      std::min(links.ranks, software.blocks), software.blocks);
  const bool grows_with_ranks = choice.protocol == Protocol::ll && choice.algorithm != "tree";
  const double least = sizes_of(choice.protocol).least * (grows_with_ranks ? links.ranks : 1);
  return static_cast<int>(std::clamp<double>(bytes / least, 1, most_blocks(software, links)));
}

/// For one block, of the `bytes` that it has of each member's.
double slice_of(Protocol protocol, bool is_pipeline, double bytes) {
  const BlockSizes& sizes = sizes_of(protocol);
  if (is_pipeline) return sizes.pass;
  if (protocol != Protocol::simple) return sizes.chunk;
  return std::clamp(bytes / 2, kLeastRingSlice, 2 * sizes.chunk);
}

/// Scaling shrinks slices but not the fabric's latency, so the two that are under way would leave a
/// ring's links idle. Several then go as one, which lasts a round trip and costs what they all do.
void merge_slices(const Schedule& whole, double real_slices, Slicing& slicing, KernelPlan& plan) {
  const auto bytes = static_cast<double>(whole.block_bytes()) / whole.channels();
  const auto round_trip = static_cast<double>(kSlicesInRoundTrip * slicing.in_flight);
  const double slices =
      std::clamp(std::floor(bytes / round_trip), std::min(real_slices, 2.0), real_slices);
  slicing.most = std::llround(std::max(std::ceil(bytes / slices), 1.0));
  for (Time* cost : {&plan.step, &plan.proxy_time, &plan.proxy_latency})
    *cost = Time{std::llround(static_cast<double>(cost->count()) * real_slices / slices)};
}

/// What all the blocks of all the heads take at a time. NCCL makes it less for a small collective.
double nvls_loop_bytes(double bytes, double chunks) {
  const double chunk = bytes < 2 * chunks * 32768     ? 16384
                       : bytes < 8 * chunks * 65536   ? 32768
                       : bytes < 64 * chunks * 131072 ? 65536
                                                      : 131072;
  return std::min(bytes, chunks * chunk);
}

/// NCCL copies each loop into a buffer, has the switches sum it, and copies it out, all at once.
/// Only the sums are simulated. The first copy, the last, and the way of one loop between servers
/// are part of the launch, and the blocks' stop after each loop is part of their rate.
KernelPlan plan_in_switches(const Software& software, const GroupLinks& links,
                            const Schedule& schedule, double bytes, double scale) {
  const ProtocolCosts& simple = software.costs(Protocol::simple);
  const bool is_local = links.local_rate > 0;
  const NvlsCosts nvls = software.nvls && is_local ? *software.nvls
                                                   : NvlsCosts{simple.launch + 3 * simple.step,
                                                               most_blocks(software, links)};
  const int heads = links.ranks_per_node();
  const double loop = nvls_loop_bytes(bytes, 1.0 * nvls.blocks * heads);
  const auto ps = [](Time time) { return static_cast<double>(time.count()); };
  const int crossings = links.nodes == 1       ? 0
                        : schedule.depth() > 0 ? 2 * std::ilogb(links.nodes)
                                               : 1;
  const double launch = ps(nvls.launch) +
                        2 * loop * ps_per_byte(bytes_per_second(simple.block_rate) * nvls.blocks) +
                        crossings * (ps(simple.step + software.proxy_time + simple.proxy_latency) +
                                     loop / heads * ps_per_byte(links.nic_rate));

  const double link = ps_per_byte((is_local ? links.local_rate : links.nic_rate) * nvls.efficiency /
                                  schedule.channels());
  // A head also multicasts its part, by the same link.
  const bool multicasts_part = schedule.algorithm() == "nvls" || schedule.shape().size() > 1;
  return {.blocks = nvls.blocks,
          .launch = Time{std::llround(launch / scale)},
          .switch_efficiency = nvls.efficiency,
          .copy = link * (multicasts_part ? (heads + 1.0) / heads : 1) +
                  ps(simple.step) / loop * schedule.channels(),
          .local_link = link,
          .nic_link = link};
}

}  // namespace

std::int64_t KernelPlan::on_the_wire(std::int64_t bytes, bool is_in_switch) const {
  return static_cast<std::int64_t>(
      std::ceil(static_cast<double>(bytes) / (is_in_switch ? switch_efficiency : efficiency)));
}

std::pair<Schedule, KernelPlan> plan_collective(const Software& software,
                                                const FabricSketch& fabric, const Hosts& hosts,
                                                const Task& task, const std::string& algorithm,
                                                Slicing slicing, double scale) {
  const GroupLinks links = links_of(software, fabric, hosts);
  const double bytes = static_cast<double>(task.bytes) * scale;
  const LibraryChoice choice = choose_as_nccl(software, links, task.kind, bytes, algorithm);
  const int blocks = blocks_for(software, links, choice, task.kind, bytes);
  const Shape shape = shape_of(fabric.topology, hosts);

  if (Algorithms::get(choice.algorithm).in_switches != nullptr) {
    const Schedule schedule(task, choice.algorithm, shape, slicing);
    // Each member has a byte at least.
    const double padded = std::max(bytes, scale * schedule.members());
    return {schedule, plan_in_switches(software, links, schedule, padded, scale)};
  }

  // Blocks that would take the same links move in step, and are simulated as one channel.
  if (slicing.channels == 0 && blocks < links.nics && !is_made_of_sends(task.kind))
    slicing.channels = blocks;
  const Schedule whole(task, choice.algorithm, shape, slicing);
  KernelPlan plan = plan_costs(software, links, choice.protocol, std::max(blocks, whole.channels()),
                               whole.channels(), scale);
  plan.blocks = blocks;
  if (is_made_of_sends(task.kind)) {
    plan.launch +=
        Time{std::llround(static_cast<double>(software.peer_time.count()) * links.ranks / scale)};
    return {whole, plan};
  }

  const bool is_pipeline = whole.depth() > 0;
  const double of_channel =
      static_cast<double>(std::max(blocks, whole.channels())) / whole.channels();
  const double of_block =
      static_cast<double>(whole.block_bytes()) * scale / whole.channels() / of_channel;
  const double slice = slice_of(choice.protocol, is_pipeline, of_block);
  if (!is_pipeline && whole.shape().size() == 1)
    slicing.at_once = choice.protocol == Protocol::simple ? 2 : 1;
  if (slicing.most == 0) {
    slicing.most = std::llround(std::max(std::ceil(slice * of_channel / scale), 1.0));
    if (scale > 1 && !is_pipeline) merge_slices(whole, std::ceil(of_block / slice), slicing, plan);
  }
  plan.staged_bytes = plan.last_bytes = slicing.most;
  plan.splits_blocks = whole.stages(0).size() > 1 && is_pipeline;
  if (plan.splits_blocks) plan.copy *= 2;
  if (const double chunk = std::min(sizes_of(choice.protocol).chunk, of_block);
      is_pipeline && chunk > slice) {
    // The proxy posts whole chunks. Under LL it waits for each, and checks all its flags.
    plan.proxy_time =
        Time{std::llround(static_cast<double>(plan.proxy_time.count()) * slice / chunk)};
    if (choice.protocol == Protocol::ll)
      plan.proxy_latency +=
          Time{std::llround((chunk - slice) * of_channel / scale * (plan.copy + plan.proxy))};
  }
  return {Schedule(task, choice.algorithm, shape, slicing), plan};
}

KernelPlan plan_send(const Software& software, const GroupLinks& links, std::int64_t bytes,
                     double scale) {
  const double whole = static_cast<double>(bytes) * scale;
  const LibraryChoice choice{"direct", protocol_of_send(software, whole)};
  KernelPlan plan =
      plan_costs(software, links, choice.protocol,
                 blocks_for(software, links, choice, Collective::scatter, whole), 1, scale);
  // The receiver's step is charged to the sender, so that a receive ends when its message comes.
  plan.launch +=
      plan.step +
      Time{std::llround(plan.copy * static_cast<double>(std::min(bytes, plan.last_bytes)))};
  return plan;
}

}  // namespace weft
