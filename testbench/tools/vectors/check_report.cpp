#include "vectors/check_report.hpp"

#include <fmt/format.h>

#include <sstream>

#include "output/json_fields.hpp"
#include "output/table.hpp"

namespace weft {
namespace {

constexpr std::size_t kLineWidth = 100;

std::string paragraph(const std::string& label, const std::string& text) {
  constexpr std::size_t kIndent = 10;
  std::string out;
  std::string line = fmt::format("  {:<{}}", label, kIndent - 2);
  std::istringstream words(text);
  for (std::string word; words >> word; line += ' ' + printable(word)) {
    if (line.size() + word.size() < kLineWidth || line.size() == kIndent) continue;
    out += line + '\n';
    line.assign(kIndent, ' ');
  }
  return out + line + '\n';
}

std::string heading(const Vector& vector) {
  std::string out =
      printable(vector.name + (vector.title.empty() ? "" : ": " + vector.title)) + '\n';
  if (!vector.source.empty()) out += paragraph("source:", vector.source);
  for (const std::string& text : vector.stated) out += paragraph("stated:", text);
  for (const std::string& text : vector.assumed) out += paragraph("assumed:", text);
  for (const std::string& text : vector.notes) out += paragraph("note:", text);
  return out;
}

std::string shown(const boost::json::value& measured) {
  if (measured.is_string()) return std::string(measured.get_string());
  return measured.is_null() ? "null" : fmt::format("{:.7g}", measured.to_number<double>());
}

}  // namespace

void CheckReport::add(const Vector& vector, const Judgement& judgement) {
  const std::vector<Verdict>& verdicts = judgement.verdicts;
  Table table("llllrl");
  table.add({"verdict", "fidelity", "basis", "what", "measured", "expected"});
  std::string details;
  for (const Verdict& verdict : verdicts) {
    const bool passed = verdict.passed.value_or(true);
    const char* word = passed ? "pass" : "FAIL";
    table.add({verdict.passed ? word : "shown", verdict.fidelity,
               verdict.passed ? verdict.basis : "",
               verdict.what + (verdict.unit.empty() ? "" : " (" + verdict.unit + ")"),
               shown(verdict.measured), verdict.expected});
    if (!verdict.detail.empty())
      details += "  " + printable(verdict.what) + ": " + verdict.detail + '\n';

    CheckRow row{vector.name, verdict.what, verdict.fidelity, verdict.measured, verdict.unit};
    if (verdict.passed) {
      row.expected = verdict.expected;
      row.basis = verdict.basis;
      row.passed = passed;
    }
    if (!verdict.detail.empty()) row.detail = verdict.detail;
    (verdict.passed ? checks_ : figures_).push_back(std::move(row));
    failed_ += passed ? 0 : 1;
  }
  text_ += heading(vector) + '\n';
  for (const TableComparison& comparison : judgement.comparisons) {
    if (comparison.name != vector.name) text_ += "  " + printable(comparison.name) + '\n';
    text_ += comparison_text(comparison) + '\n';
    comparisons_.push_back(comparison);
  }
  text_ += (verdicts.empty() ? "  nothing in it runs at this fidelity\n" : table.text()) + details +
           '\n';
}

std::string CheckReport::text() const {
  return text_ + errors_text(comparisons_) +
         fmt::format("{} passed, {} failed\n", checks_.size() - failed_, failed_);
}

boost::json::object CheckReport::json() const {
  boost::json::object result{
      {"format", 1}, {"checks", json_of(checks_)}, {"figures", json_of(figures_)}};
  if (!comparisons_.empty()) result["comparisons"] = json_of(comparisons_);
  return result;
}

}  // namespace weft
