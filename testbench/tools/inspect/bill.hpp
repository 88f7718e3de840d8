#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "plan/plan.hpp"

namespace weft {

/// What a fabric is made of, and its price.
struct Bill {
  struct Row {
    std::string name;
    std::int64_t count = 0;
    std::int64_t serdes_lanes = 0;  ///< of them all
    std::int64_t ports = 0;         ///< of devices, those that leave the chip
    double cost = 0;
  };

  std::string unit;
  std::vector<Row> devices;
  std::vector<Row> links;

  double cost() const;
};

/// `prices` is a table like vectors/prices.yaml, whose entries it replaces; it may be empty.
/// Throws `InputError`.
Bill make_bill(const Plan& plan, const std::filesystem::path& prices);

}  // namespace weft
