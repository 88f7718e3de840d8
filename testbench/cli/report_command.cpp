#include <fmt/format.h>

#include "cli/commands.hpp"
#include "page/page.hpp"
#include "system/output_file.hpp"

namespace weft {

ExitStatus report_command(const Arguments& arguments) {
  const std::string html = arguments.html.empty() ? "report.html" : arguments.html;
  require_writable(html);
  Page page;
  for (const std::string& file : arguments.inputs) page.add_file(file);
  write_whole(html, page.html());
  if (arguments.html.empty()) fmt::print(stderr, "wrote {}\n", html);
  return ExitStatus::done;
}

}  // namespace weft
