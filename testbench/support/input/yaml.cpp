#include <fmt/format.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <map>
#include <optional>
#include <sstream>
#include <utility>

#include "input/encoding.hpp"
#include "input/nesting.hpp"
#include "input/node.hpp"
#include "input/text_file.hpp"

namespace weft {
namespace {

/// Beyond a value for each byte of text, which only aliases can exceed.
constexpr std::size_t kMostAliasedValues = 1'000'000;
/// A long text counts as several.
constexpr std::size_t kBytesForAValue = 64;

/// A tag such as !x would be dropped without a word, so it is refused. A quoted value's tag is a
/// bare "!".
void refuse_tag(const std::string& text, const Location& where) {
  if (text.size() > 1 && text.front() == '!')
    throw InputError(where, fmt::format(R"(YAML takes {0} for a tag; write "{0}")", text));
}

std::size_t weight_of(const Node& node) {
  std::size_t weight = 1 + (node.key.size() + node.text.size()) / kBytesForAValue;
  for (const Node& child : node.children) weight += weight_of(child);
  return weight;
}

std::size_t depth_of(const Node& node) {
  std::size_t depth = 0;
  for (const Node& child : node.children) depth = std::max(depth, 1 + depth_of(child));
  return depth;
}

/// YAML 1.1's merge key: a map's own keys win, and then those of the earlier source.
void merge(Node& map, std::map<std::string, int>& lines) {
  const auto key = std::ranges::find(map.children, "<<", &Node::key);
  const std::vector<Node> sources =
      key->kind == Node::Kind::list ? key->children : std::vector{*key};
  map.children.erase(key);
  for (const Node& source : sources) {
    if (source.kind != Node::Kind::map) throw InputError(source.where, "<< should merge a map");
    for (const Node& entry : source.children) {
      if (lines.emplace(entry.key, entry.where.line).second) map.children.push_back(entry);
    }
  }
}

/// Builds a `Node` from YAML. It works from the parser's events, so that it refuses what is past a
/// limit before building it.
class Builder final : public YAML::EventHandler {
 public:
  Builder(Location origin, std::size_t text_bytes)
      : origin_(std::move(origin)), aliased_left_(text_bytes + kMostAliasedValues) {}

  Location locate(const YAML::Mark& mark) const {
    return origin_.line > 0 ? origin_ : Location{origin_.file, std::max(mark.line, 0) + 1};
  }

  Node document;

 private:
  using Style = YAML::EmitterStyle::value;

  struct Open {
    Node node;
    YAML::anchor_t anchor;
    std::optional<Node> key;           // that waits for its value
    std::map<std::string, int> lines;  // by key
  };

  void OnDocumentStart(const YAML::Mark& mark) override {
    // yaml-cpp 0.7 would find empty documents here for ever.
    if (std::exchange(document_start_, mark.pos) == mark.pos)
      throw YAML::ParserException(mark, "nothing can start here; look for a stray comma");
  }
  void OnDocumentEnd() override { anchored_.clear(); }
  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    add({.where = locate(mark)}, anchor);
  }
  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& text) override {
    refuse_tag(tag, locate(mark));
    require_utf8(text, locate(mark));
    add({.kind = Node::Kind::scalar, .text = text, .where = locate(mark)}, anchor);
  }
  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const auto found = anchored_.find(anchor);
    if (found == anchored_.end())
      throw InputError(locate(mark), "an alias stands for what it is in");
    require_nesting(open_.size() + depth_of(found->second), locate(mark));
    add(copy_of(found->second, locate(mark)), YAML::NullAnchor);
  }
  void OnSequenceStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                       Style /*style*/) override {
    open({.kind = Node::Kind::list, .where = locate(mark)}, tag, anchor);
  }
  void OnMapStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                  Style /*style*/) override {
    open({.kind = Node::Kind::map, .where = locate(mark)}, tag, anchor);
  }
  void OnSequenceEnd() override { close(); }
  void OnMapEnd() override { close(); }

  Node copy_of(const Node& node, const Location& where) {
    const std::size_t weight = weight_of(node);
    if (weight > aliased_left_)
      throw InputError(where,
                       fmt::format("aliases expand to more than {} values", kMostAliasedValues));
    aliased_left_ -= weight;
    return node;
  }

  void open(Node node, const std::string& tag, YAML::anchor_t anchor) {
    refuse_tag(tag, node.where);
    require_nesting(open_.size() + 1, node.where);
    open_.push_back({std::move(node), anchor});
  }
  void close() {
    Open closed = std::move(open_.back());
    open_.pop_back();
    if (closed.lines.contains("<<")) merge(closed.node, closed.lines);
    add(std::move(closed.node), closed.anchor);
  }

  void add(Node node, YAML::anchor_t anchor) {
    if (anchor != YAML::NullAnchor) anchored_[anchor] = copy_of(node, node.where);
    if (open_.empty()) return add_document(std::move(node));
    Open& parent = open_.back();
    if (parent.node.kind == Node::Kind::map && !parent.key) return add_key(parent, std::move(node));
    if (std::optional<Node> key = std::exchange(parent.key, std::nullopt)) {
      node.key = std::move(key->text);
      node.where = key->where;
    }
    parent.node.children.push_back(std::move(node));
  }
  static void add_key(Open& map, Node key) {
    if (key.kind != Node::Kind::scalar) throw InputError(key.where, "a key should be a plain word");
    if (const auto [first, is_new] = map.lines.emplace(key.text, key.where.line); !is_new) {
      throw InputError(key.where, fmt::format("'{}' is already set on line {}; keep one of them",
                                              first->first, first->second));
    }
    map.key = std::move(key);
  }
  void add_document(Node node) {
    if (node.kind == Node::Kind::null) return;
    if (document.kind != Node::Kind::null)
      throw InputError(node.where, "a second YAML document starts here; keep one to a file");
    document = std::move(node);
  }

  Location origin_;
  std::size_t aliased_left_;
  int document_start_ = -1;
  std::vector<Open> open_;
  std::map<YAML::anchor_t, Node> anchored_;
};

/// What an editor does not show, on the line of an error or before it. Lines count from 0.
std::string unseen_cause(const std::string& text, int last_line) {
  if (text.find('\0') != std::string::npos && !has_byte_order_mark(text))
    return "; the file is binary, or UTF-16 with no byte-order mark";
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
  Builder builder(origin, text.size());
  builder.document.where = builder.locate({});
  try {
    std::istringstream stream(text);
    for (YAML::Parser parser(stream); parser.HandleNextDocument(builder);) {
    }
    // yaml-cpp drops a tag that stands alone.
    if (builder.document.kind == Node::Kind::null) refuse_tag(text, origin);
    return std::move(builder.document);
  } catch (const YAML::Exception& error) {
    throw InputError(builder.locate(error.mark),
                     "this is not valid YAML: " + error.msg + unseen_cause(text, error.mark.line));
  }
}

Node load_yaml(const std::filesystem::path& file) {
  const Location where = Location::of(file.string());
  std::string text = load_bytes(file);
  // YAML lets a carriage return alone end a line, and yaml-cpp does not. UTF-16 is left to it.
  if (text.find_first_of(std::string{'\n', '\0'}) == std::string::npos)
    std::ranges::replace(text, '\r', '\n');
  if (text.starts_with("```")) {
    throw InputError({where.file, 1}, "this is a Markdown fence; remove the ``` lines");
  }
  return parse_yaml(text, where);
}

}  // namespace weft
