#pragma once

#include <cstdint>

#include "flow_formats/csv_rows.hpp"

namespace weft::csv {

enum class Field : std::uint8_t { from, to, size, start, name };

/// What one column of a CSV file holds, and in which unit.
struct Heading {
  Field field;
  std::string unit;
};

/// Such as "Start time (us)" or "size_bytes".
std::optional<Heading> heading_of(std::string cell);

/// The row of headings of a CSV file.
struct Header {
  Row cells;
  char separator;
  Location where;         ///< of its last line
  std::string_view rest;  ///< of the file
};

/// Near the top of a list of flows: a row that names both ends.
std::optional<Header> find_header(const TextFile& file);

}  // namespace weft::csv
