#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "pins/pin.hpp"
#include "pins/pin_table.hpp"

namespace weft {

/// Memory for the pins of a table, laid out as Verilator would.
class PinBank {
 public:
  explicit PinBank(PinTable table) : table_(std::move(table)) {
    for (const PinSpec& spec : table_)
      bytes_[spec.name].resize(element_bytes(spec.width) * std::max(spec.count, 1));
  }

  const PinTable& table() const { return table_; }
  bool has(const std::string& name) const { return bytes_.contains(name); }
  Pin operator[](const std::string& name) const { return Pin(bytes_.at(name)); }
  Pin at(const PinSpec& spec, int port) const {
    return (*this)[spec.name].element(port, std::max(spec.count, 1));
  }

 private:
  static std::size_t element_bytes(int width) {
    if (width > 64) return 4 * divide_up(width, 32);
    return std::bit_ceil(static_cast<unsigned>(divide_up(width, 8)));
  }

  PinTable table_;
  mutable std::map<std::string, std::vector<std::byte>> bytes_;  // a Pin is a view
};

}  // namespace weft
