#include "input/key.hpp"

#include <algorithm>

namespace weft {
namespace {

std::vector<const KeyTable*>& key_tables() {
  static std::vector<const KeyTable*> tables;
  return tables;
}

long double plain(long double number) { return number; }
long double plain(Time time) { return time.count(); }
long double plain(Rate rate) { return rate.bits_per_second(); }

template <class Value>
Key::Description describe_number(Key::Type type, const Dimension* dimension,
                                 const Default<Value>& fallback, Range<long double> range) {
  Key::Description description{
      .type = type, .dimension = dimension, .range = range, .rule = fallback.rule};
  if (fallback.value) description.usual_number = plain(*fallback.value);
  return description;
}

Key::Description describe_text(Key::Type type, const Default<std::string>& fallback) {
  return {.type = type, .usual_text = fallback.value, .rule = fallback.rule};
}

}  // namespace

KeyTable::KeyTable(const char* name, std::initializer_list<const char*> parents)
    : name_(name), parents_(parents.begin(), parents.end()) {
  key_tables().push_back(this);
}

std::vector<const KeyTable*> KeyTable::all() {
  std::vector<const KeyTable*> tables = key_tables();
  std::ranges::sort(tables, {}, &KeyTable::name);
  return tables;
}

Key::Key(const KeyTable& table, const char* name, Description description, const char* meaning,
         const OtherForms& other_forms)
    : name_(name),
      meaning_(meaning),
      description_(std::move(description)),
      other_forms_(other_forms) {
  table.keys_.push_back(this);
}

template <class Number>
RangedKey<Number>::RangedKey(const KeyTable& table, const char* name, Type type,
                             const Dimension* dimension, const Default<Value>& fallback,
                             Range<Value> limits, const char* meaning,
                             const OtherForms& other_forms)
    : Key(table, name,
          describe_number(type, dimension, fallback, {plain(limits.least), plain(limits.most)}),
          meaning, other_forms),
      usual(fallback.value),
      range(limits) {}

template class RangedKey<int>;
template class RangedKey<std::int64_t>;

NumberKey::NumberKey(const KeyTable& table, const char* name, const Default<double>& fallback,
                     Range<double> limits, const char* meaning, const OtherForms& other_forms)
    : RangedKey(table, name, Type::number, nullptr, fallback, limits, meaning, other_forms) {}

QuantityKey::QuantityKey(const KeyTable& table, const char* name, const Dimension& dimension,
                         const Default<std::int64_t>& fallback, Range<std::int64_t> limits,
                         const char* meaning, const OtherForms& other_forms)
    : RangedKey(table, name, Type::quantity, &dimension, fallback, limits, meaning, other_forms) {}

BytesKey::BytesKey(const KeyTable& table, const char* name, const Default<int>& fallback,
                   Range<int> limits, const char* meaning, const OtherForms& other_forms)
    : RangedKey(table, name, Type::quantity, &kBytes, fallback, limits, meaning, other_forms) {}

TimeKey::TimeKey(const KeyTable& table, const char* name, const Default<Time>& fallback, Time most,
                 const char* meaning, const OtherForms& other_forms)
    : RangedKey(table, name, Type::quantity, &kPicoseconds, fallback, {Time{}, most}, meaning,
                other_forms) {}

RateKey::RateKey(const KeyTable& table, const char* name, const Default<Rate>& fallback,
                 const char* meaning, const OtherForms& other_forms)
    : Key(table, name,
          describe_number(Type::quantity, &kBitsPerSecond, fallback, {kRates.least, kRates.most}),
          meaning, other_forms),
      usual(fallback.value) {}

FlagKey::FlagKey(const KeyTable& table, const char* name, const Default<bool>& fallback,
                 const char* meaning)
    : Key(table, name, describe_number(Type::flag, nullptr, fallback, {}), meaning, {}),
      usual(fallback.value.value_or(false)) {}

TextKey::TextKey(const KeyTable& table, const char* name, const Default<std::string>& fallback,
                 const char* meaning, const OtherForms& other_forms)
    : Key(table, name, describe_text(Type::text, fallback), meaning, other_forms) {}

ChoiceKey::ChoiceKey(const KeyTable& table, const char* name, const Default<std::string>& fallback,
                     std::initializer_list<const char*> options, const char* meaning,
                     const OtherForms& other_forms)
    : Key(table, name, describe_text(Type::choice, fallback), meaning, other_forms),
      options_(options.begin(), options.end()) {}

ChoiceKey::ChoiceKey(const KeyTable& table, const char* name, const Default<std::string>& fallback,
                     Options options, const char* meaning, const OtherForms& other_forms)
    : Key(table, name, describe_text(Type::choice, fallback), meaning, other_forms),
      find_options_(options) {}

NestedKey::NestedKey(const KeyTable& table, const char* name, const Default<std::string>& fallback,
                     const char* meaning, const OtherForms& forms)
    : Key(table, name, describe_text(Type::none, fallback), meaning, forms) {}

}  // namespace weft
