#include "topology_formats/ns3.hpp"

#include <fmt/format.h>

namespace weft::ns3 {
namespace {

bool is_simai_head(Lines line) {
  int counts = 0;
  for (; line.has_number(); line.take()) ++counts;
  return counts == 5 && line.words_left() == 1;
}

/// In HPCC's topology, switches' ids may follow the three counts on their line. Then fewer of them
/// than there are switches are left for the next lines.
bool has_ids_below(Lines lines) {
  lines.take();
  const std::optional<long double> switches = parse_number(lines.word());
  int ids = 0;
  while (lines.next_line() && is_numeric(lines)) ids += lines.words_left();
  return ids >= switches;
}

}  // namespace

File kind_of(const TextFile& start) {
  Lines lines(start);
  if (!lines.skip_title(is_head)) return File::none;
  if (Lines next = lines; next.next_line() && !next.has_number()) return File::none;
  if (is_simai_head(lines)) return File::simai_topology;
  const int counts = lines.words_left();
  if (counts <= 2) return counts == 1 ? File::flows : File::flow_sizes;
  return (counts == 4 || counts == 6) && has_ids_below(lines) ? File::datacenter_topology
                                                              : File::hpcc_topology;
}

bool is_numeric(Lines line) {
  while (line.has_number()) line.take();
  return line.word().empty();
}

bool is_head(const Lines& line) { return is_numeric(line) || is_simai_head(line); }

void stop_reading(Lines& lines, Section& section, std::int64_t count, const char* what) {
  if (lines.onward().word().empty()) return;
  const Location where = lines.where();
  std::int64_t given = count;
  for (; lines.has_number(); lines.next_line()) ++given;
  section.warn_at(where,
                  fmt::format("the file declares {} {}{}, so the rest is not read", count, what,
                              given > count ? fmt::format(" and gives {}", given) : ""));
}

void require_record(Lines& lines, const Location& head, std::int64_t read, std::int64_t count,
                    const char* what) {
  if (lines.onward().has_number()) return;
  throw InputError(head, fmt::format("it declares {} {}, and they end after {}, at line {}", count,
                                     what, read, lines.where().line));
}

}  // namespace weft::ns3
