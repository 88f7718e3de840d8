#include <regex>
#include <set>

#include "output/json_text.hpp"
#include "schema/key_text.hpp"
#include "support/optional_tool.hpp"
#include "support/pages.hpp"
#include "support/random_scenario.hpp"
#include "system/output_file.hpp"
#include "vectors/vector.hpp"

namespace weft::test {
namespace {

namespace fs = std::filesystem;

constexpr const char* kSchema = WEFT_BINARY_DIR "/scenario.schema.json";

/// As an editor takes it, where what looks like a number is one.
void type_plain_values(Node& node) {
  static const std::regex kPlain(R"(true|false|(0|[1-9]\d*)(\.\d+)?(e-?\d+)?)");
  node.is_literal = node.kind == Node::Kind::scalar && std::regex_match(node.text, kPlain);
  for (Node& child : node.children) type_plain_values(child);
}

/// By a validator that is not ours.
ProgramResult validate(std::vector<Node> scenarios) {
  const ScratchFolder folder;
  std::vector<std::string> command{"/usr/bin/jsonschema", kSchema, "--error-format",
                                   "{error.json_path}: {error.message}\n"};
  for (Node& scenario : scenarios) {
    type_plain_values(scenario);
    command.insert(command.end(), {"-i", folder.write(std::to_string(command.size()),
                                                      to_json_text(to_json(scenario)))});
  }
  return run_program(command);
}

Node yaml(const std::string& text) { return parse_yaml(text, Location::of("s.yaml")); }

TEST(Schema, TakesTheScenariosThatTheLoaderTakes) {
  WEFT_REQUIRE_TOOL(find_program("/usr/bin/jsonschema"), "python3-jsonschema");
  std::vector<Node> scenarios;
  for (const char* suite : {"odcc", "theory", "papers", "ub", "training", "host", "hardware"}) {
    for (const fs::path& file : vector_files(suite)) {
      const Vector vector = read_vector(load_yaml(file), file);
      for (const Variant& variant : vector.variants) {
        if (variant.refusal.empty()) scenarios.push_back(vector.scenario_of(variant, false));
      }
    }
  }
  for (const fs::path& file : fs::recursive_directory_iterator(kDocs)) {
    if (file.extension() == ".yaml") scenarios.push_back(load_yaml(file));
  }
  for (int seed = 1; seed <= 100; ++seed) {
    scenarios.push_back(yaml(random_scenario(seed, Sizes::any)));
    scenarios.push_back(resolve(scenarios.back()).settings);
  }
  const ProgramResult result = validate(scenarios);
  EXPECT_EQ(result.status, 0) << result.err.substr(0, 4000);
}

TEST(Schema, RefusesWhatTheLoaderRefuses) {
  WEFT_REQUIRE_TOOL(find_program("/usr/bin/jsonschema"), "python3-jsonschema");
  for (const char* text :
       {"swich: {}", "link: {rate: 100}", "link: {delay: 5 parsecs}", "nic: {spray: mist}",
        "traffic: {flows: [{sise: 1B}]}", "topology: {radix: many}", "switch: {iterations: 17}",
        "fidelity: {default: cylce}", "study: {seed: 3}"})
    EXPECT_EQ(validate({yaml(text)}).status, 1) << text;
}

TEST(Schema, HasEachKeysDefaultRangeAndMeaning) {
  const boost::json::value schema = parse_json(read_file(kSchema));
  const boost::json::value& key = schema.at_pointer("/properties/nic/properties/ack_every");
  EXPECT_EQ(key.at("default").to_number<int>(), 1);
  EXPECT_EQ(key.at("maximum").to_number<int>(), 255);
  EXPECT_TRUE(
      key.at("description").as_string().starts_with("The packets for each acknowledgement."));
}

TEST(Keys, EachTableHangsUnderAKeyThatHoldsMaps) {
  std::set<std::string> parents;
  std::set<std::string> names;
  for (const KeyTable* table : KeyTable::all()) {
    EXPECT_TRUE(names.insert(table->name()).second) << table->name();
    for (const Key* key : table->keys()) {
      if (key->other_forms().map || key->other_forms().maps || key->other_forms().refines)
        parents.insert(table->name() + '.' + key->name());
    }
  }
  for (const KeyTable* table : KeyTable::all()) {
    for (const std::string& parent : table->parents())
      EXPECT_TRUE(parents.contains(parent)) << parent;
  }
}

TEST(Keys, EveryNameThatAReaderSpellsOutIsDeclared) {
  const std::string schema = read_file(kSchema);
  const std::regex reading(
      R"re((?:section|root|item|traffic|nic|link|router)_?(?:\.|->)\w+\(\s*"([a-z_]+)")re");
  int files = 0;
  for (const char* part : {"network", "workload", "scenario"}) {
    for (const fs::path& file :
         fs::recursive_directory_iterator(fs::path(WEFT_SOURCE_DIR) / "testbench" / part)) {
      if (file.extension() != ".cpp") continue;
      ++files;
      const std::string text = read_file(file);
      for (std::sregex_iterator key(text.begin(), text.end(), reading);
           key != std::sregex_iterator(); ++key)
        EXPECT_NE(schema.find('"' + key->str(1) + "\":"), std::string::npos) << file << key->str(1);
    }
  }
  EXPECT_GT(files, 50);
}

/// A page with the table under each `<!-- keys: NAME -->` made anew. It takes those out of
/// `unused`.
std::string with_new_tables(std::string page, std::map<std::string, std::string>& unused) {
  const std::string mark = "\n<!-- keys: ";
  for (std::size_t at = page.find(mark); at != std::string::npos; at = page.find(mark, at + 1)) {
    const std::string name =
        page.substr(at + mark.size(), page.find(" -->", at) - at - mark.size());
    const std::size_t first = page.find('\n', at + 1) + 1;
    std::size_t end = first;
    while (end < page.size() && page[end] == '|') end = page.find('\n', end) + 1;
    const auto table = unused.extract(name);
    EXPECT_TRUE(table) << name << " is no table, or is shown twice";
    EXPECT_TRUE(end == page.size() || page[end] == '\n') << name << " needs a blank line after it";
    if (table) page.replace(first, end - first, table.mapped());
  }
  return page;
}

TEST(Keys, TheManualShowsEachTableAsItIsDeclared) {
  std::map<std::string, std::string> unused = manual_tables();
  // The two controls that grant have the same keys.
  EXPECT_EQ(unused.extract("nic.gse").mapped(), unused.at("nic.rccc"));
  for (const fs::path& file : fs::directory_iterator(kDocs)) {
    if (file.extension() != ".md") continue;
    const std::string page = with_new_tables(read_file(file), unused);
    if (page != read_file(file) && std::getenv("WEFT_UPDATE_MANUAL") != nullptr)
      write_whole(file, page);
    EXPECT_TRUE(page == read_file(file))
        << file << " is out of date; run this test with WEFT_UPDATE_MANUAL=1";
  }
  for (const auto& [name, table] : unused)
    ADD_FAILURE() << "no page has <!-- keys: " << name << " -->";
}

}  // namespace
}  // namespace weft::test
