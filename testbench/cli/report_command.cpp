#include <fmt/format.h>

#include <boost/json/value.hpp>

#include "cli/commands.hpp"
#include "page/page.hpp"
#include "study/named_files.hpp"
#include "system/output_file.hpp"

namespace weft {
namespace {

namespace json = boost::json;

/// The texts in a JSON value, any of which may be a path.
Node node_of(const json::value& value, const Location& where) {
  Node node{.where = where};
  if (value.is_string()) {
    node.kind = Node::Kind::scalar;
    node.text = value.get_string();
  } else if (value.is_array()) {
    node.kind = Node::Kind::list;
    for (const json::value& item : value.get_array()) node.children.push_back(node_of(item, where));
  } else if (value.is_object()) {
    node.kind = Node::Kind::map;
    for (const auto& member : value.get_object())
      node.children.emplace_back(node_of(member.value(), where)).key = member.key();
  }
  return node;
}

/// The files that a result's scenario, or a study's rows, name.
std::vector<std::filesystem::path> files_named_by(const json::object& result,
                                                  const std::string& file) {
  Node named{.kind = Node::Kind::map};
  // A study keeps its paths as they were given, from its own folder or from the current one.
  for (const Location& from : {Location::of(file), Location()}) {
    for (const char* key : {"scenario", "rows"}) {
      if (result.contains(key)) named.children.push_back(node_of(result.at(key), from));
    }
  }
  return files_named_in(named);
}

}  // namespace

ExitStatus report_command(const Arguments& arguments) {
  const std::string html = arguments.html.empty() ? "report.html" : arguments.html;
  Arguments whole = arguments;
  whole.html = html;
  refuse_inputs_as_outputs(whole);
  require_writable(html);
  Page page;
  for (const std::string& file : arguments.inputs)
    refuse_shared_files(whole, files_named_by(page.add_file(file), file));
  write_whole(html, page.html());
  if (arguments.html.empty()) fmt::print(stderr, "wrote {}\n", html);
  return ExitStatus::done;
}

}  // namespace weft
