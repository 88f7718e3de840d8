#include "input/section.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>
#include <cmath>

#include "input/spelling.hpp"

namespace weft {
namespace {

const Node kAbsent;
constexpr std::size_t kMostUnindexed = 32;

bool is_misspelling(std::string_view given, std::string_view key) {
  return edit_distance(given, key) <= (key.size() + 1) / 3;
}

template <class Value>
Range<Value> narrowed(const RangedKey<Value>& key, Range<Value> range) {
  return {std::max(range.least, key.range.least), std::min(range.most, key.range.most)};
}

}  // namespace

Section::Section(const Node& node, std::string path, std::vector<std::string>& warnings)
    : node_(&node), where_(node.where), path_(std::move(path)), warnings_(&warnings) {
  if (node.kind != Node::Kind::map && node.kind != Node::Kind::null) {
    throw InputError(where_,
                     fmt::format("{} should be a map of keys and values, such as {{key: value}}",
                                 path_.empty() ? "the file" : path_));
  }
  for (const Node& child : node.children) {
    // `Node::set` gives a text to a null, which then removes a preset's value on purpose.
    if (child.kind == Node::Kind::null && child.text.empty())
      warn_at(child.where, path_of(child.key) + " has no value, and counts as left out");
  }
  if (node.children.size() <= kMostUnindexed) return;
  for (const Node& child : node.children) index_.emplace(child.key, &child);
}

Section::Entry& Section::entry(const std::string& key) {
  return entries_.try_emplace(key, Entry{entries_.size()}).first->second;
}

auto Section::entries_in_turn() const -> std::vector<const std::pair<const std::string, Entry>*> {
  std::vector<const std::pair<const std::string, Entry>*> all(entries_.size());
  for (const auto& each : entries_) all[each.second.turn] = &each;
  return all;
}

const Node* Section::given(const std::string& key) const {
  if (index_.empty()) return node_->find(key);
  const auto found = index_.find(key);
  return found == index_.end() ? nullptr : found->second;
}

int Section::read(const WholeKey& key, std::optional<int> fallback, Range<int> range) {
  return count(key, fallback, narrowed(key, range));
}

int Section::read(const BytesKey& key, std::optional<int> fallback, Range<int> range) {
  return bytes(key, fallback, narrowed(key, range));
}

std::int64_t Section::read(const LongKey& key, std::optional<std::int64_t> fallback,
                           Range<std::int64_t> range) {
  return integer(key, fallback, narrowed(key, range));
}

std::int64_t Section::read(const QuantityKey& key, std::optional<std::int64_t> fallback,
                           Range<std::int64_t> range) {
  return quantity(key, *key.description().dimension, fallback, narrowed(key, range));
}

double Section::read(const NumberKey& key, std::optional<double> fallback, Range<double> range) {
  return number(key, fallback, narrowed(key, range));
}

Time Section::read(const TimeKey& key, std::optional<Time> fallback, Range<Time> range) {
  return time(key, fallback, narrowed(key, range).most);
}

int Section::read_index(const ChoiceKey& key) {
  const std::vector<std::string> options = key.options();
  return static_cast<int>(std::ranges::find(options, read(key)) - options.begin());
}

const Node* Section::raw(const std::string& key) {
  entry(key);
  const Node* value = given(key);
  return value != nullptr && value->kind != Node::Kind::null ? value : nullptr;
}

bool Section::has(const std::string& key) { return raw(key) != nullptr; }

bool Section::is_map(const std::string& key) {
  const Node* value = raw(key);
  return value != nullptr && value->kind == Node::Kind::map;
}

std::optional<std::string> Section::peek(const std::string& key) {
  const Node* value = raw(key);
  if (value == nullptr || value->kind != Node::Kind::scalar) return std::nullopt;
  return value->text;
}

const std::string* Section::scalar(const std::string& key, bool required,
                                   std::string_view expected) {
  if (const Node* value = raw(key)) {
    if (value->kind != Node::Kind::scalar) refuse(key, fmt::format("should be {}", expected));
    return &value->text;
  }
  if (given(key) != nullptr) refuse(key, fmt::format("has no value; give {}", expected));
  if (!required) return nullptr;
  for (const Node& each : node_->children) {
    if (!knows(each.key) && is_misspelling(each.key, key)) {
      throw InputError(each.where,
                       fmt::format("unknown key '{}'; did you mean '{}'?", path_of(each.key), key));
    }
  }
  refuse(key, fmt::format("is missing; give {}", expected));
}

void Section::record(const std::string& key, std::string value) {
  Node& node = entry(key).value.emplace();
  node.kind = Node::Kind::scalar;
  node.text = std::move(value);
}

void Section::record_literal(const std::string& key, std::string value) {
  Node& node = entry(key).value.emplace();
  node.kind = Node::Kind::scalar;
  node.text = std::move(value);
  node.is_literal = true;
}

std::int64_t Section::integer(const std::string& key, std::optional<std::int64_t> fallback,
                              Range<std::int64_t> range) {
  const std::string expected = fmt::format("a whole number from {} to {}", range.least, range.most);
  std::int64_t value = fallback.value_or(0);
  if (const std::string* text = scalar(key, !fallback, expected)) {
    const auto parsed = parse_whole(*text, range);
    if (!parsed) refuse(key, fmt::format("is '{}', and should be {}", *text, expected));
    value = *parsed;
  }
  record_literal(key, std::to_string(value));
  return value;
}

int Section::count(const std::string& key, std::optional<int> fallback, Range<int> range) {
  return static_cast<int>(integer(key, fallback, {range.least, range.most}));
}

double Section::number(const std::string& key, std::optional<double> fallback,
                       Range<double> range) {
  const std::string expected = fmt::format("a number from {} to {}", range.least, range.most);
  double value = fallback.value_or(0);
  if (const std::string* text = scalar(key, !fallback, expected)) {
    const bool is_percentage = text->ends_with('%');
    const auto parsed = parse_number(*text, is_percentage ? "%" : "");
    value = static_cast<double>(parsed.value_or(0) / (is_percentage ? 100 : 1));
    if (!parsed || value < range.least || value > range.most) {
      refuse(key, fmt::format("is '{}', and should be {}", *text, expected));
    }
  }
  record_literal(key, fmt::format("{}", value));
  return value;
}

bool Section::flag(const std::string& key, bool fallback) {
  const bool value = choice(key, fallback ? "true" : "false", {"true", "false"}) == "true";
  record_literal(key, value ? "true" : "false");
  return value;
}

std::string Section::text(const std::string& key, const std::optional<std::string>& fallback) {
  const std::string* text = scalar(key, !fallback, "a name or some text");
  std::string value = text != nullptr ? *text : fallback.value_or("");
  record(key, value);
  return value;
}

std::string Section::choice(const std::string& key, const std::optional<std::string>& fallback,
                            const std::vector<std::string>& options) {
  const std::string expected = options.size() == 1
                                   ? options.front() + ", the only choice that is modelled"
                                   : fmt::format("one of {}", fmt::join(options, ", "));
  std::string value = fallback.value_or("");
  if (const std::string* text = scalar(key, !fallback, expected)) {
    const auto found = std::ranges::find_if(
        options, [&](const std::string& option) { return boost::iequals(option, *text); });
    if (found == options.end())
      refuse(key, fmt::format("is '{}', and should be {}", *text, expected));
    value = *found;
  }
  record(key, value);
  return value;
}

std::int64_t Section::quantity(const std::string& key, const Dimension& dimension,
                               std::optional<std::int64_t> fallback, Range<std::int64_t> range) {
  const std::string expected =
      fmt::format("a number with its unit, such as {}", dimension.examples);
  std::int64_t value = fallback.value_or(0);
  if (const std::string* text = scalar(key, !fallback, expected)) {
    const auto parsed = dimension.parse(*text);
    if (!parsed) refuse(key, fmt::format("is '{}', and should be {}", *text, expected));
    if (*parsed < range.least || *parsed > range.most) {
      refuse(key, fmt::format("is {}, and should be from {} to {}", *text,
                              dimension.format(range.least), dimension.format(range.most)));
    }
    value = static_cast<std::int64_t>(*parsed);
  }
  record(key, dimension.format(value));
  return value;
}

int Section::bytes(const std::string& key, std::optional<int> fallback, Range<int> range) {
  return static_cast<int>(quantity(key, kBytes, fallback, {range.least, range.most}));
}

Time Section::time(const std::string& key, std::optional<Time> fallback, Time most) {
  const auto ps = fallback ? std::optional(fallback->count()) : std::nullopt;
  return Time{quantity(key, kPicoseconds, ps, {0, most.count()})};
}

Rate Section::rate(const std::string& key, std::optional<Rate> fallback) {
  std::optional<std::int64_t> bits;
  if (fallback) bits = static_cast<std::int64_t>(fallback->bits_per_second());
  return Rate(quantity(key, kBitsPerSecond, bits, kRates));
}

std::filesystem::path Section::file(const std::string& key) {
  text(key, kRequired);
  std::filesystem::path path = path_in(*raw(key));
  record(key, path.string());
  return path;
}

int Section::option(const std::string& key, int fallback, const std::vector<std::string>& options) {
  return static_cast<int>(std::ranges::find(options, choice(key, options[fallback], options)) -
                          options.begin());
}

Section& Section::section(const std::string& key) { return child(key, raw(key)); }

Section& Section::expand(const std::string& key) {
  entry(key).value.reset();
  return child(key, is_map(key) ? raw(key) : nullptr);
}

Section& Section::replace(const std::string& key, Node map) {
  entry(key).replacement = std::make_shared<const Node>(std::move(map));
  return child(key, entry(key).replacement.get());
}

Section& Section::child(const std::string& key, const Node* value) {
  std::list<Section>& children = entry(key).children;
  if (children.empty()) {
    Section& added =
        children.emplace_back(value != nullptr ? *value : kAbsent, path_of(key), *warnings_);
    added.where_ = where(key);
  }
  return children.front();
}

const std::vector<Node>& Section::items(const std::string& key) {
  const Node* value = raw(key);
  if (value == nullptr) return kAbsent.children;
  if (value->kind != Node::Kind::list) refuse(key, "should be a list, such as [one, two]");
  return value->children;
}

std::vector<Section*> Section::sections(const std::string& key) {
  std::vector<Section*> all;
  Entry& list = entry(key);
  list.is_list = true;
  for (const Node& item : items(key)) {
    all.push_back(&list.children.emplace_back(item, fmt::format("{}.{}", path_of(key), all.size()),
                                              *warnings_));
  }
  return all;
}

std::vector<Node> Section::words(const std::string& key) {
  Node list;
  list.kind = Node::Kind::list;
  list.children = items(key);
  for (Node& item : list.children) {
    if (item.kind != Node::Kind::scalar) {
      throw InputError(item.where, path_of(key) + " should list plain values");
    }
    // Only where JSON would write the number back as it stands.
    const auto number = parse_number(item.text);
    item.is_literal = number && fmt::format("{}", static_cast<double>(*number)) == item.text &&
                      item.text.find_first_not_of("0123456789") == std::string::npos;
  }
  entry(key).value = list;
  return list.children;
}

std::vector<Node> Section::one_or_more(const std::string& key) {
  if (!has(key)) return {};
  if (!peek(key)) return words(key);
  text(key, kRequired);
  return {*raw(key)};
}

std::vector<std::string> Section::choices(const std::string& key,
                                          const std::vector<std::string>& options) {
  std::vector<std::string> chosen;
  for (const Node& item : words(key)) {
    if (std::ranges::count(options, item.text) == 0) {
      throw InputError(item.where, fmt::format("{} lists '{}', and can list only {}", path_of(key),
                                               item.text, fmt::join(options, ", ")));
    }
    chosen.push_back(item.text);
  }
  return chosen;
}

void Section::record_words(const std::string& key, const std::vector<std::string>& words) {
  Node& list = entry(key).value.emplace(Node{.kind = Node::Kind::list});
  for (const std::string& word : words)
    list.children.push_back({.kind = Node::Kind::scalar, .text = word});
}

void Section::record_list(const std::string& key, const std::vector<int>& numbers) {
  Node& list = entry(key).value.emplace(Node{.kind = Node::Kind::list});
  for (const int number : numbers)
    list.children.push_back(
        {.kind = Node::Kind::scalar, .text = std::to_string(number), .is_literal = true});
}

std::vector<std::string> Section::keys() const {
  std::vector<std::string> all;
  all.reserve(node_->children.size());
  for (const Node& child : node_->children) all.push_back(child.key);
  return all;
}

void Section::ignore(const std::string& key, const std::string& why) {
  const std::string inside = "warning: " + path_of(key) + ".";
  if (!entry(key).children.empty()) {
    std::erase_if(*warnings_,
                  [&](const std::string& text) { return text.find(inside) != std::string::npos; });
  }
  if (has(key) && raw(key)->preset.empty() && !raw(key)->is_inherited)
    warn(key, "has no effect: " + why);
  entry(key).ignored = true;
}

std::string Section::path_of(const std::string& key) const {
  return path_.empty() || key.empty() ? path_ + key : path_ + "." + key;
}

Location Section::where(const std::string& key) const {
  const Node* value = given(key);
  return value != nullptr ? value->where : where_;
}

void Section::refuse(const std::string& key, const std::string& why) const {
  const Node* value = given(key);
  const bool is_preset = value != nullptr && !value->preset.empty();
  throw InputError(
      where(key), path_of(key) + (is_preset ? ", from preset " + value->preset + ", " : " ") + why);
}

void Section::warn(const std::string& key, const std::string& what) {
  warn_at(where(key), path_of(key) + " " + what);
}

void Section::warn_at(const Location& where, const std::string& what) {
  warnings_->push_back(where.says("warning: " + what));
}

void Section::refuse_unknown_keys() const {
  for (const Node& each : node_->children) {
    if (knows(each.key)) continue;
    std::vector<std::string> known;
    for (const auto* asked : entries_in_turn()) known.push_back(asked->first);
    const std::string guess = nearest(each.key, known);
    std::string why = fmt::format("unknown key '{}'; did you mean '{}'?", path_of(each.key), guess);
    if (!is_misspelling(each.key, guess))
      why += fmt::format(" The keys here are: {}", fmt::join(known, ", "));
    throw InputError(each.where, why);
  }
  for (const auto* each : entries_in_turn()) {
    for (const Section& below : each->second.children) below.refuse_unknown_keys();
  }
}

Node Section::settings() const {
  Node map;
  map.kind = Node::Kind::map;
  for (const auto* asked : entries_in_turn()) {
    const auto& [key, each] = *asked;
    Node value;
    if (each.is_list) {
      value.kind = Node::Kind::list;
      for (const Section& item : each.children) value.children.push_back(item.settings());
    } else if (each.value) {
      value = *each.value;
    } else if (!each.children.empty()) {
      value = each.children.front().settings();
    }
    value.key = key;
    if (!each.ignored && value.kind != Node::Kind::null) map.children.push_back(std::move(value));
  }
  return map;
}

int whole_number(const Node& item, Range<int> range, const std::string& what) {
  if (const auto number = parse_whole(item.text, {range.least, range.most}))
    return static_cast<int>(*number);
  throw InputError(item.where, fmt::format("{} is '{}', and should be a whole number from {} to {}",
                                           what, item.text, range.least, range.most));
}

}  // namespace weft
