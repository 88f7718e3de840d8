#include <fmt/core.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <map>
#include <sstream>

#include "input/node.hpp"

namespace weft {
namespace {

constexpr std::uintmax_t kMostFileBytes = std::uintmax_t{256} << 20;
constexpr int kMostDepth = 32;
/// Beyond a value for each byte of text, which only aliases can exceed.
constexpr std::size_t kMostAliasedValues = 1'000'000;

/// It would swallow its word in silence. A quoted value's tag is a bare "!".
void refuse_tag(const std::string& text, const Location& where) {
  if (text.size() > 1 && text.front() == '!')
    throw InputError(where, fmt::format(R"(YAML takes {0} for a tag; write "{0}")", text));
}

class Converter {
 public:
  Converter(Location origin, std::size_t text_bytes)
      : origin_(std::move(origin)), values_left_(text_bytes + kMostAliasedValues) {}

  Location locate(const YAML::Mark& mark) const {
    return origin_.line > 0 ? origin_ : Location{origin_.file, std::max(mark.line, 0) + 1};
  }

  Node convert(const YAML::Node& yaml, int depth) {
    Node node;
    node.where = locate(yaml.Mark());
    if (depth > kMostDepth) {
      throw InputError(node.where, fmt::format("values nest more than {} deep", kMostDepth));
    }
    if (values_left_-- == 0) {
      throw InputError(node.where,
                       fmt::format("aliases expand to more than {} values", kMostAliasedValues));
    }
    refuse_tag(yaml.Tag(), node.where);
    if (yaml.IsScalar()) {
      node.kind = Node::Kind::scalar;
      node.text = yaml.Scalar();
    } else if (yaml.IsSequence()) {
      node.kind = Node::Kind::list;
      for (const YAML::Node& item : yaml) node.children.push_back(convert(item, depth + 1));
    } else if (yaml.IsMap()) {
      node.kind = Node::Kind::map;
      convert_entries(yaml, depth, node);
    }
    return node;
  }

 private:
  void convert_entries(const YAML::Node& yaml, int depth, Node& node) {
    std::map<std::string, int> lines;
    for (const auto& entry : yaml) {
      const Location where = locate(entry.first.Mark());
      if (!entry.first.IsScalar()) throw InputError(where, "a key should be a plain word");
      const auto [first, is_new] = lines.emplace(entry.first.Scalar(), where.line);
      if (!is_new) {
        throw InputError(where, fmt::format("'{}' is already set on line {}; keep one of them",
                                            first->first, first->second));
      }
      Node& child = node.children.emplace_back(convert(entry.second, depth + 1));
      child.key = first->first;
      child.where = where;
    }
    if (lines.contains("<<")) merge(node);
  }

  /// YAML 1.1's merge key: a map's own keys win, and then those of the earlier source.
  static void merge(Node& node) {
    const auto key = std::ranges::find(node.children, "<<", &Node::key);
    const std::vector<Node> sources =
        key->kind == Node::Kind::list ? key->children : std::vector{*key};
    node.children.erase(key);
    for (const Node& source : sources) {
      if (source.kind != Node::Kind::map) throw InputError(source.where, "<< should merge a map");
      for (const Node& entry : source.children) {
        if (node.find(entry.key) == nullptr) node.children.push_back(entry);
      }
    }
  }

  Location origin_;
  std::size_t values_left_;
};

/// What an editor does not show, on the line of an error or before it. Lines count from 0.
std::string unseen_cause(const std::string& text, int last_line) {
  std::istringstream lines(text);
  std::string line;
  std::string cause;
  for (int number = 0; number <= last_line && std::getline(lines, line); ++number) {
    if (line.find('\t') < line.find_first_not_of(" \t"))
      cause = fmt::format("; line {} is indented with a tab, and needs spaces", number + 1);
    if (line.find("\u00a0") < line.find('#'))
      cause = fmt::format("; line {} has a no-break space, and needs a plain one", number + 1);
  }
  return cause;
}

}  // namespace

Node parse_yaml(const std::string& text, const Location& origin) {
  Converter converter(origin, text.size());
  try {
    std::vector<YAML::Node> documents;
    for (const YAML::Node& document : YAML::LoadAll(text)) {
      if (!document.IsNull()) documents.push_back(document);
    }
    // yaml-cpp drops a tag that stands alone.
    if (documents.empty()) refuse_tag(text, origin);
    if (documents.size() > 1) {
      throw InputError(converter.locate(documents[1].Mark()),
                       "a second YAML document starts here; keep one to a file");
    }
    return converter.convert(documents.empty() ? YAML::Node() : documents.front(), 0);
  } catch (const YAML::Exception& error) {
    throw InputError(converter.locate(error.mark),
                     "this is not valid YAML: " + error.msg + unseen_cause(text, error.mark.line));
  }
}

std::string load_text(const std::filesystem::path& file) {
  const Location where = Location::of(file.string());
  std::error_code ignored;
  if (is_directory(file, ignored)) throw InputError(where, "this is a folder; name a file");
  std::ifstream stream(file, std::ios::binary);
  if (!stream) throw InputError(where, fmt::format("cannot read it: {}", std::strerror(errno)));

  // In pieces, because a pipe has no size to ask for.
  std::string text;
  std::string piece(std::size_t{1} << 16, '\0');
  while (stream.read(piece.data(), std::ssize(piece)) || stream.gcount() > 0) {
    text.append(piece, 0, stream.gcount());
    if (text.size() > kMostFileBytes)
      throw InputError(where, "it is larger than the limit, 256 MiB");
  }
  return text;
}

Node load_yaml(const std::filesystem::path& file) {
  const Location where = Location::of(file.string());
  std::string text = load_text(file);
  // YAML lets a carriage return alone end a line, and yaml-cpp does not. UTF-16 is left to it.
  if (text.find_first_of(std::string{'\n', '\0'}) == std::string::npos)
    std::ranges::replace(text, '\r', '\n');
  if (text.starts_with("```")) {
    throw InputError({where.file, 1}, "this is a Markdown fence; remove the ``` lines");
  }
  return parse_yaml(text, where);
}

}  // namespace weft
