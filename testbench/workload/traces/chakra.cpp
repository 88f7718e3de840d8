// MLCommons Chakra execution traces: a file for each rank, of its metadata and then its nodes.

#include <fmt/format.h>

#include "traces/chakra_files.hpp"
#include "traces/trace.hpp"

#ifdef WEFT_HAS_PROTOBUF
#include <cmath>
#include <set>
#include <unordered_map>

#include "traces/chakra_node.hpp"
#include "traces/pytorch.hpp"
#include "traces/roofline.hpp"
#endif

namespace weft {
namespace {

namespace fs = std::filesystem;

const KeyTable kTable{"chakra", {"scenario.traffic", "traffic.jobs"}};
const FlagKey kControlDependencies{
    kTable, "control_dependencies", Rule{"`true`, but `false` for a trace from PyTorch"},
    "Whether they count as data dependencies do. PyTorch's only name callers, and can form "
    "cycles."};

#ifdef WEFT_HAS_PROTOBUF

/// By `comm_type`.
constexpr std::array kCollectives{Collective::all_reduce,     Collective::reduce,
                                  Collective::all_gather,     Collective::gather,
                                  Collective::scatter,        Collective::broadcast,
                                  Collective::all_to_all,     Collective::reduce_scatter,
                                  Collective::reduce_scatter, Collective::barrier};

/// What the readers of all ranks share.
struct Reading {
  Section& section;
  Roofline roofline;
  std::optional<bool> follows_control;
  Trace trace;
  std::set<std::string_view> warnings;

  /// Warns of a subject only at the first place that calls for it.
  void warn(const Location& file, const std::string& subject, std::string_view what) {
    if (warnings.insert(what).second) section.warn_at(file, fmt::format("{} {}", subject, what));
  }
};

/// Reads the Chakra file of one rank.
class RankReader {
 public:
  RankReader(const fs::path& file, Reading& reading)
      : reading_(reading),
        trace_(reading.trace),
        rank_{Location::of(file.string())},
        node_(rank_.file) {}

  /// The converter from PyTorch gives a version as the `schema`, and STAGE its own name. The
  /// converter's control dependencies only name callers, and can form cycles with the others.
  void begin(std::string_view message) {
    chakra::Metadata metadata;
    if (!metadata.ParseFromArray(message.data(), static_cast<int>(message.size())))
      throw InputError(rank_.file, "its first message is not the metadata of a Chakra trace");
    const auto schema =
        std::ranges::find(metadata.attributes(), "schema", &chakra::Attribute::name);
    const bool is_stage =
        schema != metadata.attributes().end() && schema->as_text() == "symbolic_tensor_network";
    is_pytorch_ = schema != metadata.attributes().end() && !is_stage;
    follows_control_ = reading_.follows_control.value_or(!is_pytorch_);
    if (is_stage)
      reading_.warn(rank_.file, "STAGE",
                    "counts comm_size and tensor_size in elements; as in ASTRA-sim, each is taken "
                    "as one byte");
  }

  void add(std::string_view message) {
    if (!node_.parse(message))
      throw InputError(rank_.file,
                       fmt::format("message {} is not a Chakra node", rank_.nodes.size() + 2));
    const auto number = static_cast<int>(rank_.nodes.size());
    if (!numbers_.emplace(node_->id(), number).second) node_.refuse("has the id of an earlier one");
    for (const std::uint64_t id : node_->data_dependencies())
      dependencies_.push_back({number, id, true});
    for (const std::uint64_t id : node_->control_dependencies()) {
      if (follows_control_) dependencies_.push_back({number, id, false});
    }
    if (dependencies_.size() > 4 * Trace::kMostNodes)
      node_.refuse("brings the file's dependencies over the limit");
    if (node_->start_microseconds() != 0)
      warn("has a start time, which has no effect: a node starts when its dependencies allow");
    if (is_pytorch_) find_launcher();
    rank_.nodes.push_back({operation(), trace_.store_name(node_.title())});
  }

  void finish() {
    for (const auto [later, id, is_data] : dependencies_) {
      if (const auto earlier = numbers_.find(id); earlier != numbers_.end()) {
        rank_.edges.push_back({earlier->second, later});
      } else if (is_data) {  // the converter leaves out the outermost callers
        throw InputError(rank_.file, fmt::format("{} depends on node {}, which is not in the file",
                                                 rank_.nodes[later].title(), id));
      }
    }
    order_kernels(kernels_, rank_);
    trace_.ranks.push_back(trace_.store(rank_));
    if (is_pytorch_ && !has_gpu_work_) {
      reading_.warn(rank_.file, "this trace",
                    "has no kernel, and so no communication; link it with its device trace, by "
                    "chakra_trace_link, before converting it");
    }
    if (is_pytorch_ && stream_units_.size() > 1) {
      reading_.warn(rank_.file, "PyTorch's converter",
                    "leaves out the waits between streams, so a kernel waits for another stream "
                    "only where that writes its tensors");
    }
  }

 private:
  struct Dependency {
    int later;
    std::uint64_t id;
    bool is_data;
  };

  void warn(std::string_view what) { reading_.warn(rank_.file, node_.title(), what); }

  /// A node has that of its caller, which comes earlier in the file.
  void find_launcher() {
    launcher_ = nullptr;
    if (auto own = pytorch::launcher_of(node_->name(), node_->inputs().values(),
                                        node_->outputs().values()))
      launcher_ = std::make_shared<const pytorch::Launcher>(std::move(*own));
    for (const std::uint64_t caller : node_->control_dependencies()) {
      if (!launcher_ && launchers_.contains(caller)) launcher_ = launchers_.at(caller);
    }
    if (launcher_) launchers_[node_->id()] = launcher_;
  }

  Operation operation() {
    const ChakraNode::Type type = node_.type();
    // Older converters take PyTorch's list of groups for an operator.
    if (type == ChakraNode::metadata ||
        node_->name().find("process_group:init") != std::string::npos)
      note_groups();
    if (type <= ChakraNode::metadata) return {};
    // On the CPU, a collective or a send is only the call that launches one.
    if (node_.bounded("is_cpu_op", 0, 1) != 0) return computation(Trace::cpu, Trace::cpu);
    has_gpu_work_ = true;
    const std::optional<std::uint16_t> stream_unit = note_kernel();
    if (type <= ChakraNode::compute) {
      const Trace::Work work = type == ChakraNode::compute ? Trace::compute : Trace::memory;
      return computation(work, stream_unit.value_or(work));
    }
    if (node_.whole("comm_priority").value_or(0) != 0)
      warn("has a comm_priority, which has no effect");
    return type == ChakraNode::collective ? collective() : message(type == ChakraNode::send);
  }

  /// Gives the unit of its stream, if it has one. Older converters give that as the thread.
  std::optional<std::uint16_t> note_kernel() {
    std::optional<std::int64_t> stream = node_.whole("stream");
    if (!stream && is_pytorch_) stream = node_.whole("tid");
    if (!stream) return std::nullopt;
    Kernel& kernel = kernels_[static_cast<int>(rank_.nodes.size())];
    kernel = {*stream, pytorch::tensors_in(node_->inputs().values())};
    if (node_.type() != ChakraNode::send) {
      kernel.writes =
          launcher_ && node_.type() > ChakraNode::compute
              ? launcher_->results
              : pytorch::results_of(node_->inputs().values(), node_->outputs().values());
    }
    const std::size_t unit =
        stream_units_.try_emplace(*stream, Trace::memory + 1 + stream_units_.size()).first->second;
    if (unit > std::numeric_limits<std::uint16_t>::max())
      node_.refuse("brings the file's streams over the limit");
    return unit;
  }

  Operation computation(Trace::Work work, std::uint16_t unit) {
    double seconds = static_cast<double>(node_->microseconds()) / 1e6;
    if (work != Trace::cpu) {
      seconds = reading_.roofline.seconds_of(
          {seconds, static_cast<double>(work == Trace::compute ? node_.bounded("num_ops", 0) : 0),
           static_cast<double>(node_.bounded("tensor_size", 0))});
    }
    if (seconds * 1e12 > static_cast<double>(kLongestTime.count()))
      node_.refuse("takes longer than the limit, 1,000 s");
    return {.kind = Action::compute,
            .activity = work,
            .unit = unit,
            .duration = Time{std::llround(seconds * 1e12)}};
  }

  /// By its attribute, or else by its launcher, which counts within the group.
  std::optional<int> rank_named(const char* key) const {
    if (node_.attribute(key) != nullptr) return node_.bounded(key, kRequired, kMaxRanks - 1);
    if (!launcher_ || !launcher_->rank) return std::nullopt;
    const std::string name = node_.group();
    const auto group = name.empty() && trace_.groups.size() == 1 ? trace_.groups.begin()
                                                                 : trace_.groups.find(name);
    // The group of all ranks is PyTorch's first.
    if (group == trace_.groups.end() ? name == "0" : group->second.empty()) return launcher_->rank;
    if (group == trace_.groups.end() || *launcher_->rank >= std::ssize(group->second))
      return std::nullopt;
    return group->second[*launcher_->rank];
  }

  Operation message(bool sends) {
    const char* key = sends ? "comm_dst" : "comm_src";
    const std::optional<int> peer = rank_named(key);
    if (!peer) {
      node_.refuse(fmt::format(
          "needs a {}{}", key,
          is_pytorch_
              ? ": PyTorch's converter leaves the peer out, and no call of c10d in a listed group "
                "gives it here. "
                "Add comm_dst to each send and comm_src to each receive, as ranks of the whole job"
              : ""));
    }
    return {.kind = sends ? Action::send : Action::receive,
            .activity = Trace::messages,
            .peer = *peer,
            .bytes = node_.bounded("comm_size", kRequired, kMaxTransferBytes),
            .tag = trace_.tags.number_of(node_.bounded("comm_tag", 0))};
  }

  Operation collective() {
    const Collective kind =
        kCollectives[node_.bounded("comm_type", kRequired, kCollectives.size() - 1)];
    Trace::Joining joining{.group = trace_.group_number(node_.group()), .kind = kind};
    if (kind != Collective::barrier)
      joining.input_bytes = node_.bounded("comm_size", kRequired, kMaxTransferBytes);
    if (has_root(kind))
      joining.root = rank_named(
          kind == Collective::reduce || kind == Collective::gather ? "comm_dst" : "comm_src");
    warn_of_guesses(joining);
    rank_.collectives.push_back(joining);
    return {.kind = Action::collective,
            .activity = Trace::collective,
            .call = static_cast<int>(rank_.collectives.size()) - 1};
  }

  void warn_of_guesses(const Trace::Joining& joining) {
    if (joining.kind == Collective::all_to_all && joining.input_bytes == 0 && is_pytorch_)
      warn(
          "is an all-to-all of no bytes, which is how PyTorch's converter writes a batch of sends "
          "and receives; their data is lost");
    if (!node_.group().empty()) return;
    if (trace_.groups.size() > 1)
      warn("has no pg_name, though the trace has several groups; it runs among all ranks");
    const chakra::Attribute* dimensions = node_.attribute("involved_dim");
    if (dimensions != nullptr && std::ranges::count(dimensions->as_flags().values(), false) > 0)
      warn(
          "leaves a dimension out of involved_dim, which has no effect: it runs among all ranks, "
          "unless it has a pg_name");
  }

  void note_groups() {
    std::optional<pytorch::Groups> groups = pytorch::groups_in(node_->inputs().values());
    if (!groups) node_.refuse("should list process groups as JSON, each with a pg_name and ranks");
    for (auto& [name, ranks] : *groups) trace_.groups[name] = std::move(ranks);
  }

  Reading& reading_;
  Trace& trace_;
  Trace::Rank rank_;
  ChakraNode node_;
  std::unordered_map<std::uint64_t, int> numbers_;  // these two by id
  std::unordered_map<std::uint64_t, std::shared_ptr<const pytorch::Launcher>> launchers_;
  std::shared_ptr<const pytorch::Launcher> launcher_;  // of the present node
  std::vector<Dependency> dependencies_;
  std::map<int, Kernel> kernels_;
  std::map<std::int64_t, std::size_t> stream_units_;
  bool is_pytorch_ = false;
  bool has_gpu_work_ = false;
  bool follows_control_ = true;
};

Trace read(const fs::path& given, Section& section) {
  Reading reading{section, Roofline(section)};
  if (section.has(kControlDependencies))
    reading.follows_control = section.read(kControlDependencies, true);
  const ChakraFiles files = find_chakra_files(given);
  reading.trace.next_file = files.next.string();
  std::size_t nodes = 0;
  for (const fs::path& file : files.by_rank) {
    RankReader reader(file, reading);
    for_each_message(file, [&, is_metadata = true](std::string_view message) mutable {
      if (std::exchange(is_metadata, false)) return reader.begin(message);
      if (++nodes > Trace::kMostNodes)
        throw InputError(
            Location::of(file.string()),
            fmt::format("the trace has more than {} nodes, the limit", Trace::kMostNodes));
      reader.add(message);
    });
    reader.finish();
  }
  return std::move(reading.trace);
}

#else

Trace read(const fs::path& /*given*/, Section& section) {
  section.refuse("file", "is a Chakra trace, and this Weft was built without protobuf");
}

#endif

bool recognises(const TextFile& start) {
  return !find_chakra_files(fs::absolute(*start.where.file)).by_rank.empty();
}

const bool kAdded = TraceFormats::add("a Chakra trace", {recognises, read});

}  // namespace
}  // namespace weft
