// MLCommons Chakra execution traces: a file for each rank, of its metadata and then its nodes.

#include <fmt/format.h>

#include "traces/chakra_files.hpp"
#include "traces/trace.hpp"

#ifdef WEFT_HAS_PROTOBUF
#include <chakra.pb.h>

#include <boost/json/parse.hpp>
#include <cmath>
#include <unordered_map>
#endif

namespace weft {
namespace {

namespace fs = std::filesystem;

#ifdef WEFT_HAS_PROTOBUF

enum Type : std::uint8_t {
  kInvalid,
  kMetadata,
  kLoad,
  kStore,
  kCompute,
  kSend,
  kReceive,
  kCollective
};
/// By `comm_type`.
constexpr std::array kCollectives{Collective::all_reduce,     Collective::reduce,
                                  Collective::all_gather,     Collective::gather,
                                  Collective::scatter,        Collective::broadcast,
                                  Collective::all_to_all,     Collective::reduce_scatter,
                                  Collective::reduce_scatter, Collective::barrier};
constexpr std::size_t kLongestName = 60;

struct Options {
  std::optional<bool> follows_control;
  double flops = 0;  // 0 if not given
};

std::optional<std::int64_t> integer_of(const chakra::Attribute& attribute) {
  using Attribute = chakra::Attribute;
  if (attribute.value_case() == Attribute::kAsText ||
      attribute.value_case() == Attribute::VALUE_NOT_SET)
    return std::nullopt;
  // Those that it does not have read as zero.
  return attribute.as_int32() + attribute.as_int64() + attribute.as_uint32() +
         attribute.as_sint32() + attribute.as_sint64() + attribute.as_fixed32() +
         attribute.as_sfixed32() + attribute.as_sfixed64() +
         static_cast<std::int64_t>(attribute.as_uint64() + attribute.as_fixed64()) +
         (attribute.as_flag() ? 1 : 0);
}

class RankReader {
 public:
  RankReader(const fs::path& file, const Options& options, Trace& trace)
      : options_(options), trace_(trace), rank_(trace.ranks.emplace_back()) {
    rank_.file = Location::of(file.string());
  }

  /// The converter from PyTorch, which names its `schema`, has made data dependencies of all that
  /// matters. Its control dependencies only name callers, and can form cycles with those.
  void begin(std::string_view message) {
    chakra::Metadata metadata;
    if (!metadata.ParseFromArray(message.data(), static_cast<int>(message.size())))
      throw InputError(rank_.file, "its first message is not the metadata of a Chakra trace");
    follows_control_ = options_.follows_control.value_or(
        std::ranges::count(metadata.attributes(), "schema", &chakra::Attribute::name) == 0);
  }

  void add(std::string_view message) {
    if (!node_.ParseFromArray(message.data(), static_cast<int>(message.size())))
      throw InputError(rank_.file,
                       fmt::format("message {} is not a Chakra node", rank_.nodes.size() + 2));
    const auto number = static_cast<int>(rank_.nodes.size());
    if (!numbers_.emplace(node_.id(), number).second) refuse("has the id of an earlier one");
    for (const std::uint64_t id : node_.data_dependencies())
      dependencies_.push_back({number, id, true});
    for (const std::uint64_t id : node_.control_dependencies()) {
      if (follows_control_) dependencies_.push_back({number, id, false});
    }
    if (dependencies_.size() > 4 * Trace::kMostNodes)
      refuse("brings the file's dependencies over the limit");
    rank_.nodes.push_back({operation(), name()});
  }

  void finish() {
    for (const auto [later, id, is_data] : dependencies_) {
      if (const auto earlier = numbers_.find(id); earlier != numbers_.end()) {
        rank_.edges.push_back({earlier->second, later});
      } else if (is_data) {  // the converter leaves out the outermost callers
        throw InputError(rank_.file, fmt::format("{} depends on node {}, which is not in the file",
                                                 rank_.nodes[later].name, id));
      }
    }
  }

  bool has_untimed_work() const { return has_untimed_work_; }

 private:
  struct Dependency {
    int later;
    std::uint64_t id;
    bool is_data;
  };

  std::string name() const {
    return fmt::format("node {} {:?}", node_.id(),
                       std::string_view(node_.name()).substr(0, kLongestName));
  }
  [[noreturn]] void refuse(const std::string& why) const {
    throw InputError(rank_.file, name() + " " + why);
  }

  const chakra::Attribute* attribute(std::string_view key) const {
    const auto found = std::ranges::find(node_.attributes(), key, &chakra::Attribute::name);
    return found == node_.attributes().end() ? nullptr : &*found;
  }
  std::int64_t integer(const char* key, std::optional<std::int64_t> fallback,
                       std::int64_t most) const {
    const chakra::Attribute* given = attribute(key);
    const std::optional<std::int64_t> value = given != nullptr ? integer_of(*given) : fallback;
    if (!value || *value < 0 || *value > most)
      refuse(fmt::format("needs a {} from 0 to {}", key, most));
    return *value;
  }

  Operation operation() {
    const int type = node_.type();
    if (type < kInvalid || type > kCollective) refuse(fmt::format("has the unknown type {}", type));
    if (type == kMetadata) note_groups();
    if (type <= kMetadata) return {};
    // On the CPU, a collective or a send is only the call that launches one.
    if (integer("is_cpu_op", 0, 1) != 0) return computation(Trace::cpu);
    if (type <= kCompute) return computation(type == kCompute ? Trace::compute : Trace::memory);
    if (type == kCollective) return collective();
    return {.kind = type == kSend ? Action::send : Action::receive,
            .activity = Trace::messages,
            .peer = static_cast<int>(
                integer(type == kSend ? "comm_dst" : "comm_src", kRequired, kMaxHosts - 1)),
            .bytes = integer("comm_size", kRequired, kMaxTransferBytes),
            .tag = integer("comm_tag", 0, 0xffff'ffff)};
  }

  Operation computation(Trace::Work work) {
    double seconds = static_cast<double>(node_.microseconds()) / 1e6;
    if (work == Trace::compute) {
      const auto operations =
          static_cast<double>(integer("num_ops", 0, std::numeric_limits<std::int64_t>::max()));
      if (operations > 0 && options_.flops > 0) seconds = operations / options_.flops;
      has_untimed_work_ |= operations > 0 && seconds == 0;
    }
    if (seconds * 1e12 > static_cast<double>(kLongestTime.count()))
      refuse("takes longer than the limit, 1,000 s");
    return {.kind = Action::compute,
            .activity = work,
            .unit = work,
            .duration = Time{std::llround(seconds * 1e12)}};
  }

  Operation collective() {
    const Collective kind = kCollectives[integer("comm_type", kRequired, kCollectives.size() - 1)];
    Trace::Joining& joining = rank_.collectives.emplace_back(Trace::Joining{
        .kind = kind,
        .input_bytes =
            kind == Collective::barrier ? 0 : integer("comm_size", kRequired, kMaxTransferBytes)});
    if (const chakra::Attribute* group = attribute("pg_name"))
      joining.group = integer_of(*group) ? std::to_string(*integer_of(*group)) : group->as_text();
    const char* root =
        kind == Collective::reduce || kind == Collective::gather ? "comm_dst" : "comm_src";
    if (has_root(kind) && attribute(root) != nullptr)
      joining.root = integer(root, kRequired, kMaxHosts - 1);
    return {.kind = Action::collective,
            .activity = Trace::collective,
            .call = static_cast<int>(rank_.collectives.size()) - 1};
  }

  /// PyTorch lists its process groups as JSON, inside a Python list of one string.
  void note_groups() {
    const std::string& text = node_.inputs().values();
    const std::size_t from = text.find("[{");
    const std::size_t to = text.rfind("}]");
    if (from == std::string::npos || to == std::string::npos ||
        text.find("pg_name") == std::string::npos)
      return;
    try {
      const boost::json::value groups = boost::json::parse(text.substr(from, to + 2 - from));
      for (const boost::json::value& group : groups.as_array()) {
        std::vector<int>& ranks = trace_.groups[std::string(group.at("pg_name").as_string())] = {};
        for (const boost::json::value& rank : group.at("ranks").as_array())
          ranks.push_back(rank.to_number<std::uint16_t>());
      }
    } catch (const std::exception&) {
      refuse("should list process groups as JSON, each with a pg_name and ranks");
    }
  }

  const Options& options_;
  Trace& trace_;
  Trace::Rank& rank_;
  chakra::Node node_;
  std::unordered_map<std::uint64_t, int> numbers_;  // by id
  std::vector<Dependency> dependencies_;
  bool follows_control_ = true;
  bool has_untimed_work_ = false;
};

Trace read(const fs::path& given, Section& section) {
  Options options;
  if (section.has("control_dependencies"))
    options.follows_control = section.flag("control_dependencies", true);
  if (section.has("flops"))
    options.flops = static_cast<double>(
        section.quantity("flops", kFlops, kRequired, {1'000'000'000, 1'000'000'000'000'000'000}));
  const ChakraFiles files = find_chakra_files(given);
  Trace trace{.next_file = files.next.string()};
  std::size_t nodes = 0;
  bool has_untimed_work = false;
  for (const fs::path& file : files.by_rank) {
    RankReader reader(file, options, trace);
    for_each_message(file, [&, is_metadata = true](std::string_view message) mutable {
      if (std::exchange(is_metadata, false)) return reader.begin(message);
      if (++nodes > Trace::kMostNodes)
        throw InputError(
            Location::of(file.string()),
            fmt::format("the trace has more than {} nodes, the limit", Trace::kMostNodes));
      reader.add(message);
    });
    reader.finish();
    has_untimed_work |= reader.has_untimed_work();
  }
  if (has_untimed_work)
    section.refuse(
        "flops",
        "is missing: some nodes give num_ops and no duration. Give an NPU's, such as 400TFLOPS");
  return trace;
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
