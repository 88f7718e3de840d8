#include "calibrate/benchmark_log.hpp"

#include <re2/re2.h>

#include <iterator>
#include <sstream>

#include "input/units.hpp"

namespace weft {

std::vector<BenchmarkTable> read_benchmark_log(const std::filesystem::path& file,
                                               const LogHints& hints,
                                               std::vector<std::string>& warnings) {
  const TextFile text = load_text(file);
  std::vector<BenchmarkTable> tables;
  for (const std::string& name : BenchmarkFormats::names()) {
    const BenchmarkFormat& format = BenchmarkFormats::get(name);
    if (!format.recognises(text)) continue;
    for (BenchmarkTable& table : format.read(text, hints, warnings)) {
      if (!table.by_size.empty()) tables.push_back(std::move(table));
    }
  }
  if (tables.empty()) {
    throw InputError(
        text.where,
        "this has no table of results from nccl-tests or perftest; give their output as "
        "they print it, with the headings of its columns");
  }
  return tables;
}

void for_each_log_line(const TextFile& file,
                       const std::function<void(const std::string&, const Location&)>& visit) {
  static const RE2 kLabels(R"(\x1b\[[0-9;]*m|^\s*\d+: |\[\d+,\d+\]<std\w+>:|(^| |\b)\[\d{1,5}\])",
                           RE2::Latin1);
  Location where = file.where;
  where.line = 0;
  for (std::string_view rest = file.text; !rest.empty();) {
    std::string line(take_line(rest));
    RE2::GlobalReplace(&line, kLabels, " ");
    ++where.line;
    visit(line, where);
  }
}

std::vector<std::string> words_in(const std::string& line) {
  std::istringstream words(line);
  return {std::istream_iterator<std::string>(words), {}};
}

std::optional<double> positive_number(const std::string& word) {
  const std::optional<long double> number = parse_number(word);
  return number && *number > 0 ? std::optional(static_cast<double>(*number)) : std::nullopt;
}

}  // namespace weft
