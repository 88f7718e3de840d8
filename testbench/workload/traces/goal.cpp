// GOAL, the text format of LogGOPSim.

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>
#include <charconv>
#include <set>
#include <unordered_map>

#include "input/encoding.hpp"
#include "traces/trace.hpp"

namespace weft {
namespace {

constexpr int kMostTitleLines = 20;
/// Schedgen prints the -1 of "any tag" as an unsigned number, of 32 bits or of 64.
constexpr std::array<std::string_view, 3> kAnyTags{"-1", "4294967295", "18446744073709551615"};
/// It keeps the traced library's MPI_ANY_SOURCE, which is -1 in Open MPI and -2 in MPICH.
constexpr int kLeastSource = -2;
/// Its tags have the communicator above 24 bits, and those of collectives start at a million.
constexpr std::uint64_t kTagsInCommunicator = 1 << 24;
constexpr std::uint64_t kFirstCollectiveTag = 1'000'000;

/// The tokens of a GOAL file: words, and the marks `:`, `{` and `}`. A line's end, or a `;`, is the
/// word "\n".
class Words {
 public:
  Words(std::string_view text, Location file) : rest_(text), where_(std::move(file)) {
    where_.line = 1;
    find_next();
  }

  /// Empty at the end.
  std::string_view next() const { return next_; }
  const Location& where() const { return where_; }
  bool ends_statement() const { return next_.empty() || next_ == "\n" || next_ == "}"; }

  std::string_view take() {
    const std::string_view word = next_;
    find_next();
    return word;
  }
  bool take(std::string_view word) { return boost::iequals(next_, word) && !take().empty(); }
  void skip_blank_lines() {
    while (next_ == "\n") take();
  }
  void expect(std::string_view word) {
    if (!take(word)) refuse(fmt::format("'{}'", word));
  }

  /// A whole number, with `unit` after it or not.
  template <class Whole = std::int64_t>
  Whole number(std::type_identity_t<Range<Whole>> range, std::string_view what,
               std::string_view unit = {}) {
    Whole value = 0;
    const auto [end, error] = std::from_chars(next_.begin(), next_.end(), value);
    const std::string_view after(end, next_.end());
    const bool runs_on = boost::iequals(after, "nic");  // ATLAHS writes "cpu 3nic 0"
    if (error != std::errc{} || !(after.empty() || runs_on || boost::iequals(after, unit)) ||
        value < range.least || value > range.most)
      refuse(fmt::format("{}, a whole number from {} to {}", what, range.least, range.most));
    if (runs_on) {
      next_ = after;
      return value;
    }
    take();
    if (after.empty() && !unit.empty()) take(unit);
    return value;
  }

  [[noreturn]] void refuse(const std::string& expected) const {
    const std::string found = next_.empty()   ? "the file ends"
                              : next_ == "\n" ? "the line ends"
                                              : "it has " + in_quotes(next_);
    throw InputError(where_, fmt::format("{} where it should have {}", found, expected));
  }

 private:
  static bool ends_line(std::string_view text) {
    return text.starts_with('\n') || (text.starts_with('\r') && !text.starts_with("\r\n"));
  }

  void skip(std::size_t bytes) {
    for (; bytes > 0 && !rest_.empty(); --bytes, rest_.remove_prefix(1))
      lines_passed_ += ends_line(rest_) ? 1 : 0;
  }

  /// The length of a space or a comment that comes next.
  std::size_t blank() const {
    if (rest_.starts_with("//") || rest_.starts_with('#'))
      return std::min(rest_.find_first_of("\r\n"), rest_.size());
    if (rest_.starts_with("/*")) {
      const std::size_t end = rest_.find("*/", 2);
      if (end == std::string_view::npos)
        throw InputError({where_.file, lines_passed_ + 1}, "this comment has no end; add */");
      return end + 2;
    }
    if (const std::size_t length = unseen_blank_at(rest_)) return length;
    return rest_.starts_with(' ') || rest_.starts_with('\t') || rest_.starts_with("\r\n") ? 1 : 0;
  }

  void find_next() {
    while (const std::size_t length = blank()) skip(length);
    where_.line = lines_passed_ + 1;
    const bool is_end = ends_line(rest_) || rest_.starts_with(';');
    const std::size_t length = std::max<std::size_t>(rest_.find_first_of(" \t\r\n;:{}/#"), 1);
    next_ = rest_.substr(0, length);
    for (const std::string_view unseen : kUnseenBlanks) next_ = next_.substr(0, next_.find(unseen));
    skip(next_.size());
    if (is_end) next_ = "\n";
  }

  std::string_view rest_;
  std::string_view next_;
  Location where_;
  int lines_passed_ = 0;
};

/// Reads the block of one rank in a GOAL file.
class BlockReader {
 public:
  BlockReader(Words& words, Trace::Rank& rank, Trace& trace, std::size_t room)
      : words_(words), rank_(rank), trace_(trace), room_(room) {}

  void read() {
    for (words_.skip_blank_lines(); !words_.take("}"); words_.skip_blank_lines()) {
      if (words_.next().empty()) words_.refuse("'}', to end the rank");
      read_statement();
      if (!words_.ends_statement()) words_.refuse("the line's end");
    }
    for (const Dependency& each : dependencies_)
      rank_.edges.push_back({node_of(each.earlier, each.line), node_of(each.later, each.line),
                             each.needs_only_start});
  }

  /// Where the rank first uses a second NIC.
  const std::optional<Location>& second_nic() const { return second_nic_; }

 private:
  struct Dependency {
    std::string_view later;
    std::string_view earlier;
    bool needs_only_start;
    int line;
  };

  int node_of(std::string_view label, int line) const {
    const auto found = nodes_.find(label);
    if (found != nodes_.end()) return found->second;
    throw InputError({rank_.file.file, line}, "this rank has no label " + in_quotes(label));
  }

  void read_statement() {
    const Location where = words_.where();
    const Words start = words_;
    const std::string_view label = words_.take();
    if (const bool at_start = words_.take("irequires"); at_start || words_.take("requires")) {
      if (words_.ends_statement()) words_.refuse("a label");
      return dependencies_.push_back({label, words_.take(), at_start, where.line});
    }
    const bool has_label = words_.take(":");
    if (!has_label) words_ = start;
    if (has_label && !nodes_.emplace(label, rank_.nodes.size()).second)
      throw InputError(where, "this rank has the label " + in_quotes(label) + " twice");
    if (rank_.nodes.size() == room_)
      throw InputError(where, fmt::format("the trace has more than {} operations, the limit",
                                          Trace::kMostNodes));
    rank_.nodes.push_back(
        {read_operation(),
         trace_.store_name(has_label ? std::string(label) : fmt::format("line {}", where.line)),
         where.line});
  }

  Operation read_operation() {
    if (words_.take("calc")) return read_calc();
    const bool sends = words_.take("send");
    if (!sends && !words_.take("recv"))
      words_.refuse("send, recv or calc; or LABEL requires LABEL");
    return read_message(sends);
  }

  Operation read_calc() {
    Operation calc{.kind = Action::compute, .activity = Trace::compute};
    calc.duration =
        std::chrono::nanoseconds(words_.number({0, kLongestTime.count() / 1000}, "nanoseconds"));
    while (!words_.ends_statement()) {
      if (!read_cpu(calc)) words_.refuse("cpu, or the line's end");
    }
    return calc;
  }

  Operation read_message(bool sends) {
    Operation message{.kind = sends ? Action::send : Action::receive,
                      .activity = Trace::messages,
                      .awaits_unit = sends,
                      .tag = trace_.tags.number_of(0)};
    message.bytes = words_.number({0, kMaxTransferBytes}, "a size in bytes", "b");
    words_.expect(sends ? "to" : "from");
    message.peer =
        std::max(kAnyRank, words_.number<int>({sends ? 0 : kLeastSource, kMaxRanks - 1}, "a rank"));
    std::int64_t nic = 0;
    while (!words_.ends_statement()) {
      if (words_.take("tag")) {
        message.tag = read_tag(sends);
      } else if (words_.take("nic")) {
        nic = words_.number({0, 0xffff}, "a nic");
      } else if (!read_cpu(message)) {
        words_.refuse("tag, cpu, nic or the line's end");
      }
    }
    if (std::exchange(nic_, nic).value_or(nic) != nic && !second_nic_) second_nic_ = words_.where();
    return message;
  }

  bool read_cpu(Operation& operation) {
    if (!words_.take("cpu")) return false;
    operation.unit = words_.number<std::uint16_t>({0, 0xffff}, "a cpu");
    return true;
  }

  std::int64_t read_tag(bool sends) {
    if (!sends &&
        std::ranges::any_of(kAnyTags, [&](std::string_view any) { return words_.take(any); }))
      return kAnyTag;
    return trace_.tags.number_of(
        words_.number<std::uint64_t>({0, std::numeric_limits<std::uint64_t>::max()}, "a tag"));
  }

  Words& words_;
  Trace::Rank& rank_;
  Trace& trace_;
  std::size_t room_;
  std::optional<std::int64_t> nic_;  // of the last message
  std::optional<Location> second_nic_;
  std::unordered_map<std::string_view, int> nodes_;  // by label
  std::vector<Dependency> dependencies_;
};

bool starts_schedule(Words words) { return words.take("num_ranks") && parse_number(words.next()); }

/// Where no count of ranks follows, the words stay where they are, to be refused there.
void skip_title(Words& words, Section& section) {
  std::set<int> lines;
  Words ahead = words;
  for (; !starts_schedule(ahead); ahead.skip_blank_lines()) {
    lines.insert(ahead.where().line);
    if (lines.size() > kMostTitleLines) return;
    for (; ahead.next() != "\n"; ahead.take()) {
      if (ahead.next().empty() || ahead.next() == "{") return;
    }
  }
  for (const int line : lines)
    section.warn_at({words.where().file, line}, "this line is taken for a title");
  words = ahead;
}

/// Schedgen turns a collective into messages, which under MPI no receive of any tag could take.
/// Each has a receive that names its tag; other large tags are the program's own.
void mark_collectives(Trace& trace) {
  std::unordered_map<std::int64_t, std::int64_t> unnamed;  // sends, less receives, by tag
  bool has_any_tag = false;
  const auto has_tag = [](const Operation& each) {
    return each.kind != Action::compute && each.tag != kAnyTag;
  };
  for_each_node(trace, [&](NodeId /*id*/, const Operation& operation) {
    has_any_tag |= operation.tag == kAnyTag;
  });
  if (!has_any_tag) return;
  for_each_node(trace, [&](NodeId /*id*/, const Operation& operation) {
    if (has_tag(operation)) unnamed[operation.tag] += operation.kind == Action::send ? 1 : -1;
  });
  change_each_operation(trace, [&](int /*rank*/, Operation& operation) {
    if (has_tag(operation) && unnamed.at(operation.tag) == 0 &&
        trace.tags.tag_of(operation.tag) % kTagsInCommunicator >= kFirstCollectiveTag)
      operation.tag |= kPrivateTag;
  });
}

Trace read(const std::filesystem::path& file, Section& section) {
  const std::string text = load_text(file).text;
  Words words(text, Location::of(file.string()));
  words.skip_blank_lines();
  skip_title(words, section);
  const Location header = words.where();
  words.expect("num_ranks");
  Trace trace;
  trace.uses_library = false;
  trace.ranks.resize(words.number({1, kMaxRanks}, "the number of ranks"));
  std::size_t nodes = 0;
  bool has_warned = false;
  for (words.skip_blank_lines(); !words.next().empty(); words.skip_blank_lines()) {
    const Location where = words.where();
    words.expect("rank");
    const std::int64_t number = words.number({0, std::ssize(trace.ranks) - 1}, "a rank");
    if (const Location& earlier = trace.ranks[number].file; earlier.file)
      throw InputError(where,
                       fmt::format("rank {} has a block at line {} too", number, earlier.line));
    Trace::Rank rank{where};
    words.skip_blank_lines();
    words.expect("{");
    BlockReader block(words, rank, trace, Trace::kMostNodes - nodes);
    block.read();
    if (block.second_nic() && !std::exchange(has_warned, true))
      section.warn_at(*block.second_nic(),
                      "nic has no effect: all of a rank's messages share its host's links");
    nodes += rank.nodes.size();
    trace.ranks[number] = trace.store(rank);
  }
  for (int number = 0; const Trace::StoredRank& rank : trace.ranks) {
    if (!rank.file.file) {
      throw InputError(header, fmt::format("rank {0} is missing, of the {1} that num_ranks gives; "
                                           "an idle one is `rank {0} {{ }}`",
                                           number, trace.ranks.size()));
    }
    ++number;
  }
  mark_collectives(trace);
  return trace;
}

bool recognises(const TextFile& start) {
  return boost::icontains(start.text, "num_ranks") ||
         (boost::iends_with(*start.where.file, ".goal") &&
          std::filesystem::exists(*start.where.file));
}

const bool kAdded = TraceFormats::add("a GOAL schedule", {recognises, read});

}  // namespace
}  // namespace weft
