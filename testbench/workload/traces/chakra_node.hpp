#pragma once

#include <chakra.pb.h>
#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "input/input_error.hpp"

namespace weft {

/// One node of a Chakra trace, with its attributes by name.
class ChakraNode {
 public:
  enum Type : std::uint8_t { invalid, metadata, load, store, compute, send, receive, collective };

  explicit ChakraNode(Location file) : file_(std::move(file)) {}

  /// False if it is no node.
  bool parse(std::string_view message) {
    return fields_.ParseFromArray(message.data(), static_cast<int>(message.size()));
  }
  const chakra::Node* operator->() const { return &fields_; }

  Type type() const {
    if (fields_.type() < invalid || fields_.type() > collective)
      refuse(fmt::format("has the unknown type {}", fields_.type()));
    return static_cast<Type>(fields_.type());
  }
  /// How an error or a warning names the node.
  std::string title() const {
    return fmt::format("node {} {:?}", fields_.id(),
                       std::string_view(fields_.name()).substr(0, kLongestName));
  }
  [[noreturn]] void refuse(const std::string& why) const {
    throw InputError(file_, title() + " " + why);
  }

  /// Null if it has none.
  const chakra::Attribute* attribute(std::string_view key) const {
    const auto found = std::ranges::find(fields_.attributes(), key, &chakra::Attribute::name);
    return found == fields_.attributes().end() ? nullptr : &*found;
  }
  std::optional<std::int64_t> whole(std::string_view key) const {
    const chakra::Attribute* given = attribute(key);
    if (given == nullptr || given->value_case() == chakra::Attribute::kAsText ||
        given->has_as_flags() || given->value_case() == chakra::Attribute::VALUE_NOT_SET)
      return std::nullopt;
    // Those that it does not have read as zero.
    return given->as_int32() + given->as_int64() + given->as_uint32() + given->as_sint32() +
           given->as_sint64() + given->as_fixed32() + given->as_sfixed32() + given->as_sfixed64() +
           static_cast<std::int64_t>(given->as_uint64() + given->as_fixed64()) +
           (given->as_flag() ? 1 : 0);
  }
  /// Refuses one that is not from 0 to `most`.
  std::int64_t bounded(std::string_view key, std::optional<std::int64_t> fallback,
                       std::int64_t most = std::numeric_limits<std::int64_t>::max()) const {
    const std::optional<std::int64_t> value = attribute(key) != nullptr ? whole(key) : fallback;
    if (!value || *value < 0 || *value > most)
      refuse(fmt::format("needs a {} from 0 to {}", key, most));
    return *value;
  }

  /// Empty if it names none. STAGE's `comm_group` is the older name.
  std::string group() const {
    for (const char* key : {"pg_name", "comm_group"}) {
      if (const auto number = whole(key)) return std::to_string(*number);
      if (const chakra::Attribute* name = attribute(key)) return name->as_text();
    }
    return {};
  }

 private:
  static constexpr std::size_t kLongestName = 60;

  Location file_;
  chakra::Node fields_;
};

}  // namespace weft
