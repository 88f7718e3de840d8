#pragma once

// Each key of a scenario is declared once, with its type, default, range and meaning:
//
//   const KeyTable kTable{"star", {"scenario.topology"}};
//   const WholeKey kHosts{kTable, "hosts", 4, {1, 512}, "The hosts on the switch."};
//
//   const int hosts = section.read(kHosts);
//
// The reader, `weft schema` and the manual's tables of keys all come from those declarations.

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "input/units.hpp"
#include "weft/base/rate.hpp"

namespace weft {

inline constexpr Time kLongestTime = std::chrono::seconds(1000);
inline constexpr Range<std::int64_t> kRates{1'000'000, 25'600'000'000'000};
/// As a default: the key must be given.
inline constexpr std::nullopt_t kRequired = std::nullopt;

/// A default that is no fixed value: the reader works it out, or does without. The text says how,
/// for the manual.
struct Rule {
  const char* text;
};

/// A key's default: a value, `kRequired` or a `Rule`.
template <class Value>
struct Default {
  Default(std::nullopt_t /*required*/) {}
  Default(Rule given) : rule(given.text) {}
  template <std::convertible_to<Value> Given>
  Default(const Given& given) : value(given) {}

  std::optional<Value> value;
  const char* rule = nullptr;
};

/// What a key takes besides a value of its type. Its reader looks for these itself.
struct OtherForms {
  const char* words = "";  ///< separated by spaces, such as "auto none"
  bool bdps = false;       ///< a multiple of the bandwidth-delay product, such as 1.5BDP
  bool text = false;
  bool list = false;      ///< of plain values
  bool map = false;       ///< with the keys of the tables below this key
  bool maps = false;      ///< a list of those
  bool any_keys = false;  ///< a map whose keys are the user's own
  bool refines = false;   ///< each of those holds a map like the one that has this key
};

class Key;

/// Keys that are read from one map, and that the manual shows in one table.
class KeyTable {
 public:
  /// Each of `parents` is the key of such a map, as TABLE.KEY. With none, the keys are at the top
  /// of a scenario.
  KeyTable(const char* name, std::initializer_list<const char*> parents);
  KeyTable(const KeyTable&) = delete;
  KeyTable& operator=(const KeyTable&) = delete;
  ~KeyTable() = default;

  /// Every table, in order of name.
  static std::vector<const KeyTable*> all();

  const std::string& name() const { return name_; }
  const std::vector<std::string>& parents() const { return parents_; }
  /// In the order of their declarations.
  const std::vector<const Key*>& keys() const { return keys_; }

 private:
  friend class Key;

  std::string name_;
  std::vector<std::string> parents_;
  mutable std::vector<const Key*> keys_;  // each adds itself
};

/// The declaration of one key, whatever its type. It converts to its name.
class Key {
 public:
  enum class Type : std::uint8_t { none, whole, number, quantity, flag, text, choice };

  /// What the schema and the manual tell of the value.
  struct Description {
    Type type = Type::none;
    const Dimension* dimension = nullptr;
    Range<long double> range{};
    std::optional<long double> usual_number;  ///< in the base unit; 0 or 1 for a flag
    std::optional<std::string> usual_text;
    const char* rule = nullptr;  ///< with none of these three, the key must be given
  };

  Key(const Key&) = delete;
  Key& operator=(const Key&) = delete;
  virtual ~Key() = default;

  operator const std::string&() const { return name_; }
  const std::string& name() const { return name_; }
  /// In sentences, as Markdown with links into the manual.
  const char* meaning() const { return meaning_; }
  const Description& description() const { return description_; }
  const OtherForms& other_forms() const { return other_forms_; }
  /// The words that a choice takes.
  virtual std::vector<std::string> options() const { return {}; }

 protected:
  Key(const KeyTable& table, const char* name, Description description, const char* meaning,
      const OtherForms& other_forms);

 private:
  std::string name_;
  const char* meaning_;
  Description description_;
  OtherForms other_forms_;
};

/// A key whose value lies in a range.
template <class Number>
class RangedKey : public Key {
 public:
  using Value = Number;

  const std::optional<Value> usual;
  const Range<Value> range;

 protected:
  RangedKey(const KeyTable& table, const char* name, Type type, const Dimension* dimension,
            const Default<Value>& fallback, Range<Value> limits, const char* meaning,
            const OtherForms& other_forms);
};

/// A count.
template <class Whole>
struct WholeKeyOf : RangedKey<Whole> {
  WholeKeyOf(const KeyTable& table, const char* name, const Default<Whole>& fallback,
             Range<Whole> limits, const char* meaning, const OtherForms& other_forms = {})
      : RangedKey<Whole>(table, name, Key::Type::whole, nullptr, fallback, limits, meaning,
                         other_forms) {}
};
using WholeKey = WholeKeyOf<int>;
using LongKey = WholeKeyOf<std::int64_t>;

/// A number with no unit. A share may also be written as a percentage.
struct NumberKey : RangedKey<double> {
  NumberKey(const KeyTable& table, const char* name, const Default<double>& fallback,
            Range<double> limits, const char* meaning, const OtherForms& other_forms = {});
};

/// A number with a unit.
struct QuantityKey : RangedKey<std::int64_t> {
  QuantityKey(const KeyTable& table, const char* name, const Dimension& dimension,
              const Default<std::int64_t>& fallback, Range<std::int64_t> limits,
              const char* meaning, const OtherForms& other_forms = {});
};

/// A size below 2 GiB.
struct BytesKey : RangedKey<int> {
  BytesKey(const KeyTable& table, const char* name, const Default<int>& fallback, Range<int> limits,
           const char* meaning, const OtherForms& other_forms = {});
};

/// A time from 0 up to `most`.
struct TimeKey : RangedKey<Time> {
  TimeKey(const KeyTable& table, const char* name, const Default<Time>& fallback, Time most,
          const char* meaning, const OtherForms& other_forms = {});
};

/// A rate within `kRates`.
struct RateKey : Key {
  RateKey(const KeyTable& table, const char* name, const Default<Rate>& fallback,
          const char* meaning, const OtherForms& other_forms = {});

  const std::optional<Rate> usual;
};

/// `true` or `false`.
struct FlagKey : Key {
  FlagKey(const KeyTable& table, const char* name, const Default<bool>& fallback,
          const char* meaning);

  const bool usual;
};

/// A name, or other text of the user's own.
struct TextKey : Key {
  TextKey(const KeyTable& table, const char* name, const Default<std::string>& fallback,
          const char* meaning, const OtherForms& other_forms = {});
};

/// A path, from the folder of the file that gives it.
struct FileKey : TextKey {
  using TextKey::TextKey;
};

/// One of some words.
class ChoiceKey : public Key {
 public:
  using Options = std::vector<std::string> (*)();

  ChoiceKey(const KeyTable& table, const char* name, const Default<std::string>& fallback,
            std::initializer_list<const char*> options, const char* meaning,
            const OtherForms& other_forms = {});
  /// For the names of a registry, which is still filling while keys are declared.
  ChoiceKey(const KeyTable& table, const char* name, const Default<std::string>& fallback,
            Options options, const char* meaning, const OtherForms& other_forms = {});

  std::vector<std::string> options() const override {
    return find_options_ != nullptr ? find_options_() : options_;
  }

 private:
  std::vector<std::string> options_;
  Options find_options_ = nullptr;
};

/// A key that holds only maps or lists, as its `forms` say.
struct NestedKey : Key {
  NestedKey(const KeyTable& table, const char* name, const Default<std::string>& fallback,
            const char* meaning, const OtherForms& forms);
};

}  // namespace weft
