#pragma once

#include <fmt/format.h>

#include "formats/traces.hpp"
#include "support/optional_tool.hpp"

namespace weft::test {

// Protobuf's wire format, by hand, with the numbers of Chakra's schema.

inline std::string varint(std::uint64_t value) {
  std::string bytes;
  for (; value >= 0x80; value >>= 7) bytes += static_cast<char>(value | 0x80);
  return bytes + static_cast<char>(value);
}
inline std::string sized(const std::string& bytes) { return varint(bytes.size()) + bytes; }
inline std::string number(int field, std::uint64_t value) {
  return varint(field * 8) + varint(value);
}
inline std::string bytes(int field, const std::string& value) {
  return varint(field * 8 + 2) + sized(value);
}
inline std::string attribute(const std::string& name, const std::string& value) {
  return bytes(10, bytes(1, name) + value);
}

inline std::string node(int id, int type, const std::string& rest) {
  return sized((id == 0 ? "" : number(1, id)) + bytes(2, fmt::format("n{}", id)) + number(3, type) +
               rest);
}
inline std::string compute(int id, int us, const std::string& rest = {}) {
  return node(id, 4, number(7, us) + rest);
}
inline std::string collective(int id, int kind, int size, const std::string& rest = {}) {
  return node(
      id, 7,
      attribute("comm_type", number(9, kind)) + attribute("comm_size", number(13, size)) + rest);
}
inline std::string after(int id) { return number(5, id); }
inline std::string in_group(const std::string& name) {
  return attribute("pg_name", bytes(29, name));
}

inline std::string counting(const std::string& name, std::uint64_t value) {
  return attribute(name, number(9, value));
}
inline std::string schema(const std::string& name) {
  return bytes(2, bytes(1, "schema") + bytes(29, name));
}

/// Of 3 MiB round a ring of three: four steps of 256 packets, at 100 Gb/s.
inline constexpr double kAllReduceNs = 4 * 256 * 334.24;

class Chakra : public Traces {
 protected:
  void SetUp() override {
    write({""});
    const std::string error = error_of("file: t");
    WEFT_REQUIRE_TOOL(error.find("without protobuf") == std::string::npos, "protobuf");
    ASSERT_EQ(error, "");
  }

  void write(const std::vector<std::string>& ranks,
             const std::string& metadata = bytes(1, "0.0.4")) const {
    for (int rank = 0; const std::string& nodes : ranks)
      folder_.write(fmt::format("t.{}.et", rank++), sized(metadata) + nodes);
  }
  static Result replay(const std::string& keys = "file: t.0.et") { return result_of(keys); }
  static std::vector<std::string> warnings(const std::string& keys = "file: t") {
    return plan_of(scenario(keys)).warnings;
  }
  static auto say(const std::string& words) { return testing::Contains(testing::HasSubstr(words)); }
};

}  // namespace weft::test
