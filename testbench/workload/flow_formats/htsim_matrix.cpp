// htsim's connection matrix: counts, and then flows, triggers and failed links.

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "input/lines.hpp"
#include "traffic/flow_file.hpp"

namespace weft {
namespace {

constexpr Range<std::int64_t> kIds{1, std::numeric_limits<std::uint32_t>::max()};
constexpr std::array kCounts{"Nodes", "Connections", "Triggers", "Failures"};

const KeyTable kTable{"htsim-flows", {"scenario.traffic"}};
const ChoiceKey kStartUnit{kTable,
                           "start_unit",
                           "us",
                           {"ps", "ns", "us", "ms", "s"},
                           "The unit of the times at which the file's flows start."};

bool starts_matrix(Lines line) {
  if (std::ranges::any_of(kCounts, [&](const char* name) { return line.take(name); }))
    return line.has_number();
  return line.has_number() && !line.take().empty() && line.take("->");
}

/// A fat tree starts with `Nodes` too.
bool recognises(const TextFile& start) {
  return Lines(start).skip_title(starts_matrix) && !Lines(start).skip_title([](Lines line) {
    return (line.take("Tiers") || line.take("Podsize")) && line.has_number();
  });
}

/// Reads the flows and triggers of one of htsim's connection matrices.
class MatrixReader {
 public:
  explicit MatrixReader(const FlowFormat::Source& source)
      : section_(source.section),
        lines_(source.file),
        start_unit_(
            std::llround(*kPicoseconds.parse(fmt::format("1{}", section_.read(kStartUnit))))) {}

  FlowList read() {
    lines_.skip_title(starts_matrix, &section_);
    for (Count& count : counts_) count.where = lines_.where();
    do {
      read_line();
      lines_.expect_end();
    } while (lines_.next_line());
    check_counts();
    for (const auto& [id, known] : triggers_) {
      if (!known.is_defined)
        throw InputError(known.where, fmt::format("no line defines trigger {0}; add one such as "
                                                  "`trigger id {0} oneshot`",
                                                  id));
    }
    return std::move(list_);
  }

 private:
  struct Count {
    std::optional<std::int64_t> declared;
    Location where;
  };
  struct KnownTrigger {
    int index;
    Location where;
    bool is_defined = false;
  };
  struct Id {
    int flows = 0;
    std::size_t first = 0;
  };
  /// By the keyword's place in `kFields`.
  enum Field : std::uint8_t { id, start, trigger, size, send_done, recv_done, prio, msg };
  static constexpr std::array kFields{
      "id", "start", "trigger", "size", "send_done_trigger", "recv_done_trigger", "prio", "msg"};
  using Fields = std::array<std::optional<std::int64_t>, kFields.size()>;

  void read_line() {
    if (lines_.has_number()) return read_flow();
    if (lines_.take("trigger")) return read_trigger();
    if (lines_.take("failure")) return read_failure();
    for (std::size_t index = 0; index < kCounts.size(); ++index) {
      if (!lines_.take(kCounts[index])) continue;
      if (counts_[index].declared)
        throw InputError(lines_.where(), fmt::format("{} is given twice", kCounts[index]));
      const std::int64_t most = index == 0 ? kMaxHosts : kMaxFlows;
      counts_[index] = {lines_.take_whole({0, most}, "a count within the limit"), lines_.where()};
      list_.hosts = static_cast<int>(counts_[0].declared.value_or(0));
      return;
    }
    lines_.refuse("a flow such as 0->1, trigger, failure, or a count such as Nodes 16");
  }

  std::int64_t read_field(Field field) {
    switch (field) {
      case start:
        return lines_
            .take_time(start_unit_, kLongestTime,
                       "the start in traffic.start_unit (set that to ps for a file from htsim's "
                       "generators)")
            .count();
      case size:
        return lines_.ungrouped().take_whole({0, kMaxTransferBytes}, "the size in bytes");
      case prio:
        return lines_.take_whole({-kIds.most, kIds.most}, "the priority");
      case msg:
        return lines_.has_number() ? lines_.take_whole(kIds, "the message's id") : 0;
      case send_done:
      case recv_done:
        return lines_.take_whole({0, kIds.most}, "a trigger's id");
      default:
        return lines_.take_whole(kIds, "an id");
    }
  }

  Fields read_fields() {
    Fields fields;
    while (!lines_.word().empty()) {
      const auto* name =
          std::ranges::find_if(kFields, [&](const char* each) { return lines_.take(each); });
      if (name == kFields.end()) lines_.refuse(fmt::format("one of {}", fmt::join(kFields, ", ")));
      const auto field = static_cast<Field>(name - kFields.begin());
      if (std::exchange(fields[field], read_field(field)))
        throw InputError(lines_.where(), fmt::format("the flow has {} twice", *name));
    }
    if (!fields[size]) lines_.refuse("size");
    if (fields[start].has_value() == fields[trigger].has_value())
      throw InputError(lines_.where(), "a flow needs either start or trigger");
    return fields;
  }

  void read_flow() {
    const Range<int> hosts{0, (list_.hosts > 0 ? list_.hosts : kMaxHosts) - 1};
    const int from = lines_.take_count(hosts, "one of the Nodes");
    if (!lines_.take("->")) lines_.refuse("->");
    const int to = lines_.take_count(hosts, "one of the Nodes");
    const Fields fields = read_fields();
    Flow& flow =
        list_.add(from, to, *fields[size], Time{fields[start].value_or(0)}, lines_.where());
    flow.trigger = trigger_of(fields[trigger]);
    flow.fires_when_sent = trigger_of(fields[send_done]);
    flow.fires_when_received = trigger_of(fields[recv_done]);
    identify(flow, fields[id].value_or(std::ssize(list_.flows)), fields[msg].has_value());

    if (flow.start != Time{} && !section_.has(kStartUnit)) {
      warn_once(
          start,
          "start is taken as microseconds, as in htsim's UEC simulator. Its generators, such as "
          "gen_incast.py, "
          "and its other simulators have picoseconds: for those, set traffic.start_unit to ps");
    }
    if (flow.bytes == 0)
      warn_once(size,
                "size 0 is taken as an empty message; htsim's RoCE and NDP simulators take it as "
                "endless");
    if (fields[prio]) warn_once(prio, "prio has no effect");
  }

  void identify(Flow& flow, std::int64_t number, bool is_message) {
    Id& known = ids_[number];
    if (known.flows == 0) known.first = list_.flows.size() - 1;
    flow.name = is_message || known.flows > 0 ? fmt::format("F{}#{}", number, known.flows)
                                              : fmt::format("F{}", number);
    ++known.flows;
    if (!is_message) return;
    Flow& first = list_.flows[known.first];
    if (first.from != flow.from || first.to != flow.to) {
      throw InputError(flow.where, fmt::format("id {} joins two other hosts on line {}", number,
                                               first.where.line));
    }
    flow.first_message = first.first_message = known.first;
  }

  int trigger_of(std::optional<std::int64_t> number) {
    if (number.value_or(0) == 0) return kNoTrigger;
    const auto [found, is_new] = triggers_.try_emplace(
        *number, KnownTrigger{static_cast<int>(triggers_.size()), lines_.where()});
    if (is_new) list_.triggers.push_back({std::to_string(*number)});
    return found->second.index;
  }

  void read_trigger() {
    std::optional<std::int64_t> number;
    std::optional<std::int64_t> count;
    std::string_view kind;
    while (!lines_.word().empty()) {
      if (!number && lines_.take("id")) {
        number = lines_.take_whole(kIds, "an id");
      } else if (!count && lines_.take("count")) {
        count = lines_.take_whole(kIds, "a count");
      } else {
        kind = read_kind(kind.empty());
      }
    }
    if (!number) lines_.refuse("id");
    if (kind.empty()) read_kind(true);
    if ((kind == "barrier") != count.has_value())
      throw InputError(lines_.where(), "a barrier needs a count, and no other trigger has one");
    Trigger& defined = list_.triggers[trigger_of(number)];
    defined.count = count.value_or(1);
    defined.releases_one_each = kind == "multishot";
    if (std::exchange(triggers_.at(*number).is_defined, true))
      throw InputError(lines_.where(), fmt::format("trigger {} is defined twice", *number));
    ++trigger_lines_;
  }

  std::string_view read_kind(bool is_awaited) {
    for (const std::string_view kind : {"oneshot", "multishot", "barrier"}) {
      if (is_awaited && lines_.take(kind)) return kind;
    }
    lines_.refuse(is_awaited ? "oneshot, multishot or barrier" : "its end");
  }

  void read_failure() {
    constexpr std::array kTiers{"TOR", "AGG", "CORE"};
    FlowList::FailedLink failed{-1, -1, -1, lines_.where()};
    while (std::min({failed.tier, failed.device, failed.link}) < 0) {
      if (lines_.take("switch_type")) {
        const auto* tier =
            std::ranges::find_if(kTiers, [&](const char* each) { return lines_.take(each); });
        if (tier == kTiers.end()) lines_.refuse("TOR, AGG or CORE");
        failed.tier = static_cast<int>(tier - kTiers.begin());
      } else if (const bool is_link = lines_.take("link_id"); is_link || lines_.take("switch_id")) {
        (is_link ? failed.link : failed.device) = lines_.take_count({0, kMaxLinks}, "an id");
      } else {
        lines_.refuse("switch_type, switch_id and link_id");
      }
    }
    list_.failed_links.push_back(failed);
  }

  void check_counts() const {
    std::vector<std::string> wrong;
    const Location* where = nullptr;
    for (std::size_t index = 1; const auto found : {std::ssize(list_.flows), trigger_lines_,
                                                    std::ssize(list_.failed_links)}) {
      const Count& count = counts_[index];
      if (found != count.declared.value_or(0)) {
        wrong.push_back(fmt::format("it declares {} {}, and has {}", kCounts[index],
                                    count.declared.value_or(0), found));
        if (where == nullptr) where = &count.where;
      }
      ++index;
    }
    if (where == nullptr) return;
    throw InputError(*where, fmt::format("the counts do not match the lines: {}. Correct them, "
                                         "unless the file has been cut short",
                                         fmt::join(wrong, "; ")));
  }

  void warn_once(Field field, const char* what) {
    if (!std::exchange(has_warned_[field], true)) section_.warn_at(lines_.where(), what);
  }

  Section& section_;
  Lines lines_;
  Time start_unit_;
  FlowList list_;
  std::array<Count, kCounts.size()> counts_;
  std::map<std::int64_t, KnownTrigger> triggers_;
  std::unordered_map<std::int64_t, Id> ids_;
  std::ptrdiff_t trigger_lines_ = 0;
  std::array<bool, kFields.size()> has_warned_{};
};

FlowList read(const FlowFormat::Source& source) { return MatrixReader(source).read(); }

const bool kAdded = FlowFormats::add("an htsim connection matrix", {recognises, read});

}  // namespace
}  // namespace weft
