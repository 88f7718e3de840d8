// Sizes real hosts' buffers, and gives their work its connections, queues and places in memory.

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "keys/scenario_keys.hpp"
#include "real_hosts/host_keys.hpp"
#include "real_hosts/page_policy.hpp"
#include "real_hosts/work_readers.hpp"
#include "resolve/sizing/stage.hpp"
#include "weft/host/driver.h"

namespace weft {
namespace {

constexpr int kFewestTransactions = 8;
constexpr int kMostUsualTransactions = 4096;

/// A processor's access is cut up by its host link. A store does not wait for its reply.
std::int64_t transactions_of(const SizedFabric& plan, const OperationStream& stream) {
  if (stream.uses_queue()) return stream.outstanding;
  const HostLinkSpec& link = plan.hosts.machines[stream.from.host].link;
  const int piece = std::min(stream.bytes, stream.pulls() ? link.request : link.payload);
  const std::int64_t pieces = divide_up(stream.bytes, piece) + (stream.bytes % piece != 0 ? 1 : 0);
  if (stream.verb != Verb::store || stream.is_fenced) return stream.outstanding * pieces;
  const Time trip = plan.round_trip + plan.hosts.time_to_send() + plan.hosts.time_to_receive();
  const Rate rate = std::min(link.rate, plan.host_rate(stream.from.host));
  return std::min(stream.count * pieces, 1 + rate.bytes_in(trip) / piece);
}

/// By host and peer: the transactions that it may want under way.
using Wants = std::vector<std::map<int, std::int64_t>>;

Wants wants_of(const SizedFabric& plan) {
  Wants wants(plan.topology.hosts());
  const auto want = [&](int from, int to, std::int64_t transactions) {
    wants[from][to] += transactions;
    wants[to].try_emplace(from);
  };
  for (const OperationStream& stream : plan.traffic.memory.operations) {
    for (const OperationStream::End& end : stream.to)
      want(stream.from.host, end.host, transactions_of(plan, stream));
  }
  for (const UnifiedRun& run : plan.traffic.memory.unified) {
    for (const UnifiedRun::Place& home : run.homes) {
      if (home.host != run.host)
        want(run.host, home.host,
             PagePolicies::get(run.policy).migrates ? run.copies : run.outstanding);
    }
  }
  return wants;
}

void read_transactions(Section& section, const Wants& wants, HostPlan& host_plan) {
  std::int64_t wanted = 0;
  int room = kMaxConnections / 2;
  for (std::size_t host = 0; host < wants.size(); ++host) {
    if (wants[host].empty()) continue;
    const int left = kMaxConnections - host_plan.machines[host].traffic_connections;
    room = std::min(room, left / 2 / static_cast<int>(wants[host].size()));
    for (const auto& [peer, transactions] : wants[host]) wanted = std::max(wanted, transactions);
  }
  if (wanted == 0)
    return section.ignore(keys::host::kTransactions, "no operation goes through a NIC");
  if (room == 0)
    section.refuse(
        "", fmt::format("needs more than the {} connections that a NIC can have", kMaxConnections));
  const auto usual = std::bit_ceil(static_cast<unsigned>(
      std::clamp<std::int64_t>(wanted, kFewestTransactions, kMostUsualTransactions)));
  host_plan.transactions =
      section.read(keys::host::kTransactions, std::min(static_cast<int>(usual), room), {1, room});
  if (!section.has(keys::host::kTransactions) && host_plan.transactions < wanted) {
    section.warn(keys::host::kTransactions,
                 fmt::format("is {} to each peer, and the traffic could use {}",
                             host_plan.transactions, wanted));
  }
}

void add_peers(const Wants& wants, SizedFabric& plan) {
  HostPlan& host_plan = plan.hosts;
  std::vector<std::map<int, int>> firsts(wants.size());
  for (std::size_t host = 0; host < wants.size(); ++host) {
    for (const auto& [peer, transactions] : wants[host]) {
      const auto before = static_cast<int>(firsts[host].size());
      firsts[host][peer] =
          host_plan.machines[host].traffic_connections + 2 * host_plan.transactions * before;
    }
  }
  for (int host = 0; host < std::ssize(wants); ++host) {
    for (const auto& [peer, first] : firsts[host]) {
      host_plan.machines[host].peers.push_back(
          {plan.topology.address(peer), first, firsts[peer].at(host),
           plan.lane_of((host + peer) % plan.class_lanes, false)});
      for (NicClass& nics : plan.nic_classes)
        nics.spec.connections = std::max(nics.spec.connections, first + 2 * host_plan.transactions);
    }
  }
}

/// Twice what it takes to keep reading, and a few packets for the NIC to cut.
std::int64_t usual_send_buffer(const SizedFabric& plan) {
  const int payload = plan.nic_spec().payload;
  Time latency{};
  for (const NicClass& nics : plan.nic_classes) latency = std::max(latency, nics.spec.latency);
  std::int64_t most = 0;
  for (int host = 0; const HostPlan::Machine& machine : plan.hosts.machines) {
    const Rate rate = std::min(machine.slowest(), plan.host_rate(host));
    const auto ports = std::ssize(plan.topology.device(host++).ports);
    const Time wait = machine.read_time() + latency;
    most = std::max(most, 2 * rate.bytes_in(wait) + (4 + 4 * ports) * payload);
  }
  return divide_up<std::int64_t>(most, payload) * payload;
}

/// Hands out each host's memory and registers.
class Allotment {
 public:
  explicit Allotment(const SizedFabric& plan) : plan_(plan), used_(plan.topology.hosts()) {}

  void allot(OperationStream& stream) {
    stream.places = places_of(stream);
    const std::int64_t all = std::int64_t{stream.places} * stream.bytes;
    if (all > kMostBufferBytes)
      throw InputError(
          stream.where,
          stream.name + " needs over 4 GiB of buffers, the limit; lower its size or outstanding");
    stream.from.buffer =
        take_bytes(stream.from.host, stream.pulls() ? all : stream.bytes, stream.where);
    if (stream.uses_queue()) add_queue(stream, stream.from);
    for (OperationStream::End& end : stream.to) {
      end.buffer = take_bytes(end.host, stream.pulls() ? stream.bytes : all, stream.where);
      if (stream.verb == Verb::send) add_queue(stream, end);
      if (stream.verb == Verb::atomic)
        end.queue = take_one(stream.from.host, &Used::atomics, WEFT_ATOMICS, "targets of atomics",
                             stream.where);
    }
  }

  void allot(UnifiedRun& run) {
    const std::int64_t pages = divide_up<std::int64_t>(run.pages, std::ssize(run.homes));
    for (UnifiedRun::Place& home : run.homes)
      home.address = take_bytes(home.host, pages * run.page, run.where);
  }

 private:
  struct Used {
    std::uint64_t bytes = kFirstFreeAddress;
    int queues = 0;
    int atomics = 0;
  };

  int places_of(const OperationStream& stream) const {
    if (stream.pulls()) return stream.outstanding;
    if (stream.verb == Verb::write || stream.verb == Verb::atomic) return 1;
    // A receive is posted again only after its completion, and a store waits for one to its place.
    const int busy = stream.verb == Verb::send ? stream.outstanding : plan_.hosts.transactions;
    return static_cast<int>(std::min(stream.count, std::int64_t{2} * busy));
  }

  void add_queue(const OperationStream& stream, OperationStream::End& end) {
    end.queue = take_one(end.host, &Used::queues, WEFT_QUEUES, "queues", stream.where);
    end.rings = take_bytes(
        end.host,
        stream.entries() * (sizeof(weft_work) + sizeof(weft_receive) + sizeof(weft_completion)),
        stream.where);
  }

  int take_one(int host, int Used::* count, int most, const char* what, const Location& where) {
    if (used_[host].*count < most) return (used_[host].*count)++;
    throw InputError(where, fmt::format("{} needs more than {} {}, the limit",
                                        plan_.topology.device(host).name, most, what));
  }

  std::uint64_t take_bytes(int host, std::uint64_t bytes, const Location& where) {
    const std::uint64_t first = used_[host].bytes;
    used_[host].bytes += divide_up<std::uint64_t>(bytes, 4096) * 4096;
    const std::uint64_t size = plan_.hosts.machines[host].memory.size;
    if (used_[host].bytes <= size) return first;
    throw InputError(where,
                     fmt::format("this does not fit in the {} of {}'s memory; see host.memory.size",
                                 kBytes.format(static_cast<std::int64_t>(size)),
                                 plan_.topology.device(host).name));
  }

  const SizedFabric& plan_;
  std::vector<Used> used_;
};

}  // namespace

void size_hosts(Section& root, SizedFabric& plan) {
  if (plan.hosts.is_ideal()) return;
  plan.hosts.send_buffer = root.section(keys::scenario::kHost)
                               .read(keys::host::kSendBuffer, usual_send_buffer(plan),
                                     {plan.nic_spec().payload, kMaxTransferBytes});
  const Wants wants = wants_of(plan);
  read_transactions(root.section(keys::scenario::kHost), wants, plan.hosts);
  add_peers(wants, plan);
  Allotment allotment(plan);
  for (OperationStream& stream : plan.traffic.memory.operations) allotment.allot(stream);
  for (UnifiedRun& run : plan.traffic.memory.unified) allotment.allot(run);
}

}  // namespace weft
