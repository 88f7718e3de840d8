#pragma once

#include <cstdint>
#include <list>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "input/key.hpp"
#include "input/node.hpp"
#include "input/units.hpp"
#include "weft/base/rate.hpp"

namespace weft {

/// An item of a list, which a message calls `what`. Throws `InputError`.
int whole_number(const Node& item, Range<int> range, const std::string& what);

/// Reads one map of a document. It checks each value, remembers which keys exist so as to refuse
/// the rest, and records every setting in force, defaults included. Throws `InputError`.
class Section {
 public:
  /// `node` and `warnings` outlive it.
  Section(const Node& node, std::string path, std::vector<std::string>& warnings);

  // A declared key's value. A default that is passed takes the place of the declared one, and a
  // range narrows the declared one.
  template <class Declared>
  auto read(const Declared& key) {
    return read(key, key.usual);
  }
  template <class Declared>
  auto read(const Declared& key, std::optional<typename Declared::Value> fallback) {
    return read(key, fallback, key.range);
  }
  template <class Declared>
  auto read_within(const Declared& key, Range<typename Declared::Value> range) {
    return read(key, key.usual, range);
  }
  int read(const WholeKey& key, std::optional<int> fallback, Range<int> range);
  int read(const BytesKey& key, std::optional<int> fallback, Range<int> range);
  std::int64_t read(const LongKey& key, std::optional<std::int64_t> fallback,
                    Range<std::int64_t> range);
  std::int64_t read(const QuantityKey& key, std::optional<std::int64_t> fallback,
                    Range<std::int64_t> range);
  double read(const NumberKey& key, std::optional<double> fallback, Range<double> range);
  Time read(const TimeKey& key, std::optional<Time> fallback, Range<Time> range);
  Rate read(const RateKey& key, std::optional<Rate> fallback) { return rate(key, fallback); }
  bool read(const FlagKey& key, bool fallback) { return flag(key, fallback); }
  std::string read(const TextKey& key) { return text(key, key.description().usual_text); }
  std::string read(const TextKey& key, const std::optional<std::string>& fallback) {
    return text(key, fallback);
  }
  std::filesystem::path read(const FileKey& key) { return file(key); }
  std::string read(const ChoiceKey& key) { return read(key, key.description().usual_text); }
  std::string read(const ChoiceKey& key, const std::optional<std::string>& fallback) {
    return choice(key, fallback, key.options());
  }
  /// The choice's position among its options.
  int read_index(const ChoiceKey& key);
  int read_index(const ChoiceKey& key, int fallback) {
    return option(key, fallback, key.options());
  }

  /// Whether the user gave the key. Asking makes it a known key.
  bool has(const std::string& key);
  /// The user's value, if it is a plain word.
  std::optional<std::string> peek(const std::string& key);
  bool is_map(const std::string& key);

  // A key that is not declared, as in a vector or a list of prices.
  std::int64_t integer(const std::string& key, std::optional<std::int64_t> fallback,
                       Range<std::int64_t> range);
  int count(const std::string& key, std::optional<int> fallback, Range<int> range);
  /// A share may also be written as a percentage.
  double number(const std::string& key, std::optional<double> fallback, Range<double> range);
  bool flag(const std::string& key, bool fallback);
  std::string text(const std::string& key, const std::optional<std::string>& fallback);
  std::string choice(const std::string& key, const std::optional<std::string>& fallback,
                     const std::vector<std::string>& options);
  /// A list of such words.
  std::vector<std::string> choices(const std::string& key, const std::vector<std::string>& options);
  /// Like `choice`, by position.
  int option(const std::string& key, int fallback, const std::vector<std::string>& options);
  std::int64_t quantity(const std::string& key, const Dimension& dimension,
                        std::optional<std::int64_t> fallback, Range<std::int64_t> range);
  int bytes(const std::string& key, std::optional<int> fallback, Range<int> range);
  Time time(const std::string& key, std::optional<Time> fallback, Time most = kLongestTime);
  Rate rate(const std::string& key, std::optional<Rate> fallback);
  /// It is recorded in full, so that a result's scenario runs from any folder.
  std::filesystem::path file(const std::string& key);

  /// An absent map or list reads as an empty one.
  Section& section(const std::string& key);
  /// Like `section`, where a word such as `auto` may stand for the map with its defaults.
  Section& expand(const std::string& key);
  /// Like `section`, with this map in place of the one that is given.
  Section& replace(const std::string& key, Node map);
  std::vector<Section*> sections(const std::string& key);
  std::vector<Node> words(const std::string& key);
  /// Like `words`, where one may stand for a list of one.
  std::vector<Node> one_or_more(const std::string& key);
  /// The keys that are given, for a map whose keys are the user's own.
  std::vector<std::string> keys() const;
  /// The value as it stands, unchecked; null if absent.
  const Node* raw(const std::string& key);

  const Node& node() const { return *node_; }

  /// Replaces what is recorded for a key.
  void record(const std::string& key, std::string value);
  /// A number or a flag.
  void record_literal(const std::string& key, std::string value);
  void record_words(const std::string& key, const std::vector<std::string>& words);
  void record_list(const std::string& key, const std::vector<int>& numbers);
  void record_node(const std::string& key, Node value) { entry(key).value = std::move(value); }
  /// The key has no effect: it is left out of the record, and earns a warning if the user gave it.
  void ignore(const std::string& key, const std::string& why);

  /// Leaves it out with no warning.
  void forget(const std::string& key) { entry(key).ignored = true; }

  std::string path_of(const std::string& key) const;
  Location where(const std::string& key = {}) const;
  [[noreturn]] void refuse(const std::string& key, const std::string& why) const;
  void warn(const std::string& key, const std::string& what);
  /// Warns of something in a file that the section names.
  void warn_at(const Location& where, const std::string& what);

  /// Refuses any key, here or below, that nothing has asked for.
  void refuse_unknown_keys() const;
  Node settings() const;

 private:
  struct Entry {
    std::size_t turn = 0;  // in which it was first asked for
    std::optional<Node> value;
    std::shared_ptr<const Node> replacement;
    std::list<Section> children;
    bool is_list = false;
    bool ignored = false;
  };

  Section& child(const std::string& key, const Node* value);
  Entry& entry(const std::string& key);
  bool knows(const std::string& key) const { return entries_.contains(key); }
  const Node* given(const std::string& key) const;
  /// Null if absent and optional.
  const std::string* scalar(const std::string& key, bool required, std::string_view expected);
  const std::vector<Node>& items(const std::string& key);
  std::vector<const std::pair<const std::string, Entry>*> entries_in_turn() const;

  const Node* node_;
  Location where_;
  std::string path_;
  std::vector<std::string>* warnings_;
  std::map<std::string, Entry> entries_;
  std::map<std::string_view, const Node*> index_;  // of a long map
};

}  // namespace weft
