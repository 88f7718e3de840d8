#include <fmt/ranges.h>

#include <boost/json/value.hpp>

#include "output/csv.hpp"
#include "output/table.hpp"
#include "study/study_table.hpp"

namespace weft {
namespace {

namespace json = boost::json;

constexpr std::size_t kMostRowsShown = 200;

std::string text_of(const json::value& value) { return std::string(value.as_string()); }

std::string csv_field(const json::value& value) {
  if (value.is_string()) return csv_text(text_of(value));
  if (value.is_bool()) return value.get_bool() ? "1" : "0";
  return value.is_null() ? "" : fmt::format("{}", value.to_number<double>());
}

/// Calls `visit` with the name and the value of each field of a row, or with null values for none.
void for_each_field(const json::object& table, const json::value* row, auto visit) {
  const auto field = [&](const char* group, const std::string& name) {
    return row == nullptr     ? json::value()
           : group == nullptr ? row->at(name)
                              : row->at(group).at(name);
  };
  for (const json::value& key : table.at("keys").as_array()) {
    const std::string name = text_of(key.at("key"));
    const std::string unit = key.at("unit").is_null() ? "" : text_of(key.at("unit"));
    visit(unit.empty() ? name : fmt::format("{}_{}", name, unit),
          field(key.at("unit").is_null() ? "settings" : "figures", name));
  }
  const bool has_margins = table.at("seeds") != 1 && !table.contains("sizing");
  for (const json::value& column : table.at("columns").as_array()) {
    const std::string name = text_of(column.at("name"));
    visit(name, field("values", name));
    if (has_margins) visit(name + "_ci95", field("ci95", name));
  }
  if (table.contains("pareto")) visit("pareto", field(nullptr, "pareto"));
  for (const char* name : {"status", "reason"}) visit(name, field(nullptr, name));
}

json::object shown_row(const json::value& row, Outcome outcome) {
  json::object shown = row.at("settings").as_object();
  const json::value* margins = row.as_object().if_contains("ci95");
  for (const auto& value : row.at("values").as_object()) {
    const json::value margin = margins != nullptr ? margins->at(value.key()) : json::value();
    const bool is_exact = margin.is_null() || margin.to_number<double>() == 0;
    shown[value.key()] =
        is_exact ? value.value()
                 : json::value(fmt::format(
                       "{} +-{}", cell_text(value.value()),
                       cell_text(std::strtod(
                           fmt::format("{:.2g}", margin.to_number<double>()).c_str(), nullptr))));
  }
  if (const json::value* on_front = row.as_object().if_contains("pareto"))
    shown["pareto"] = on_front->as_bool() ? "*" : "";
  shown["status"] = row.at("status");
  const std::string reason = outcome == Outcome::saturated ? "" : text_of(row.at("reason"));
  shown[""] = reason.substr(0, reason.find('\n'));
  return shown;
}

}  // namespace

std::string to_csv(const json::object& table) {
  // With a byte-order mark, Excel reads UTF-8 as that. Plain ASCII needs none.
  std::string out;
  const auto add_line = [&](const json::value* row) {
    std::vector<std::string> fields;
    for_each_field(table, row, [&](const std::string& name, const json::value& value) {
      fields.push_back(row == nullptr ? csv_text(name) : csv_field(value));
    });
    out += fmt::format("{}\n", fmt::join(fields, ","));
  };
  add_line(nullptr);
  for (const json::value& row : table.at("rows").as_array()) add_line(&row);
  const bool is_ascii = std::ranges::all_of(
      out, [](char letter) { return static_cast<unsigned char>(letter) < 0x80; });
  return is_ascii ? out : "\xef\xbb\xbf" + out;
}

std::string summarise_table(const json::object& table, const std::vector<Outcome>& outcomes) {
  const json::array& rows = table.at("rows").as_array();
  json::array shown;
  for (std::size_t index = 0; index < std::min(rows.size(), kMostRowsShown); ++index)
    shown.push_back(shown_row(rows[index], outcomes[index]));
  std::string out = section_of(text_of(table.at("title")), shown).erase(0, 1);
  if (rows.size() > shown.size())
    out += fmt::format("  and {} more rows, which --csv and --json have\n",
                       rows.size() - shown.size());
  if (!rows.empty() && rows.front().as_object().contains("ci95"))
    out += fmt::format("\nmeans of {} seeds, with 95% confidence intervals\n",
                       cell_text(table.at("seeds")));

  json::array curves;
  if (const json::value* saturation = table.if_contains("saturation")) {
    for (const json::value& curve : saturation->as_array()) {
      json::object& row = curves.emplace_back(curve.at("settings")).as_object();
      for (const char* name : {"holds_at", "saturates_at", "most_accepted"})
        row[name] = curve.at(name);
    }
  }
  return out + section_of("saturation", curves);
}

}  // namespace weft
