// GOAL, the text format of LogGOPSim.

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>
#include <charconv>
#include <unordered_map>

#include "input/encoding.hpp"
#include "traces/trace.hpp"

namespace weft {
namespace {

constexpr std::int64_t kMostTag = 0xffff'fffe;

/// Words, and the marks `:`, `{` and `}`. A line's end, or a `;`, is the word "\n".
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
  std::int64_t number(Range<std::int64_t> range, std::string_view what,
                      std::string_view unit = {}) {
    std::int64_t value = 0;
    const auto [end, error] = std::from_chars(next_.begin(), next_.end(), value);
    const std::string_view after(end, next_.end());
    if (error != std::errc{} || !(after.empty() || boost::iequals(after, unit)) ||
        value < range.least || value > range.most)
      refuse(fmt::format("{}, a whole number from {} to {}", what, range.least, range.most));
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

class BlockReader {
 public:
  BlockReader(Words& words, Trace::Rank& rank, std::size_t room)
      : words_(words), rank_(rank), room_(room) {}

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
    rank_.nodes.push_back({read_operation(),
                           has_label ? std::string(label) : fmt::format("line {}", where.line),
                           where.line});
  }

  Operation read_operation() {
    Operation operation{.activity = Trace::messages};
    if (words_.take("calc")) {
      operation = {.kind = Action::compute, .activity = Trace::compute};
      operation.duration =
          std::chrono::nanoseconds(words_.number({0, kLongestTime.count() / 1000}, "nanoseconds"));
    } else if (const bool sends = words_.take("send"); sends || words_.take("recv")) {
      operation.kind = sends ? Action::send : Action::receive;
      operation.bytes = words_.number({0, kMaxTransferBytes}, "a size in bytes", "b");
      words_.expect(sends ? "to" : "from");
      operation.peer =
          static_cast<int>(words_.number({sends ? 0 : kAnyRank, kMaxHosts - 1}, "a rank"));
    } else {
      words_.refuse("send, recv or calc; or LABEL requires LABEL");
    }
    while (!words_.ends_statement()) {
      if (words_.take("cpu")) {
        operation.unit = static_cast<std::uint16_t>(words_.number({0, 0xffff}, "a cpu"));
      } else if (operation.kind != Action::compute && words_.take("tag")) {
        operation.tag =
            words_.number({operation.kind == Action::send ? 0 : kAnyTag, kMostTag}, "a tag");
      } else if (operation.kind != Action::compute && words_.take("nic")) {
        words_.number({0, 0xffff}, "a nic");
      } else {
        words_.refuse(operation.kind == Action::compute ? "cpu, or the line's end"
                                                        : "tag, cpu, nic or the line's end");
      }
    }
    return operation;
  }

  Words& words_;
  Trace::Rank& rank_;
  std::size_t room_;
  std::unordered_map<std::string_view, int> nodes_;  // by label
  std::vector<Dependency> dependencies_;
};

Trace read(const std::filesystem::path& file, Section& /*section*/) {
  const std::string text = load_text(file).text;
  Words words(text, Location::of(file.string()));
  words.skip_blank_lines();
  const Location header = words.where();
  words.expect("num_ranks");
  Trace trace;
  trace.ranks.resize(words.number({1, kMaxHosts}, "the number of ranks"));
  std::size_t nodes = 0;
  for (words.skip_blank_lines(); !words.next().empty(); words.skip_blank_lines()) {
    const Location where = words.where();
    words.expect("rank");
    const std::int64_t number = words.number({0, std::ssize(trace.ranks) - 1}, "a rank");
    Trace::Rank& rank = trace.ranks[number];
    if (rank.file.file)
      throw InputError(where,
                       fmt::format("rank {} has a block at line {} too", number, rank.file.line));
    rank.file = where;
    words.skip_blank_lines();
    words.expect("{");
    BlockReader(words, rank, Trace::kMostNodes - nodes).read();
    nodes += rank.nodes.size();
  }
  for (int number = 0; const Trace::Rank& rank : trace.ranks) {
    if (!rank.file.file) {
      throw InputError(header, fmt::format("rank {0} is missing, of the {1} that num_ranks gives; "
                                           "an idle one is `rank {0} {{ }}`",
                                           number, trace.ranks.size()));
    }
    ++number;
  }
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
