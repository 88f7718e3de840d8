#include <regex>

#include "output/json_text.hpp"
#include "support/optional_tool.hpp"
#include "support/pages.hpp"
#include "support/random_scenario.hpp"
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
  for (const char* suite : {"odcc", "theory", "papers", "ub", "training", "host"}) {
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
    scenarios.push_back(read_scenario(scenarios.back()).settings);
  }
  const ProgramResult result = validate(scenarios);
  EXPECT_EQ(result.status, 0) << result.err.substr(0, 4000);
}

TEST(Schema, RefusesWhatTheLoaderRefuses) {
  WEFT_REQUIRE_TOOL(find_program("/usr/bin/jsonschema"), "python3-jsonschema");
  for (const char* text :
       {"swich: {}", "link: {rate: 100}", "link: {delay: 5 parsecs}", "nic: {spray: mist}",
        "traffic: {flows: [{sise: 1B}]}", "topology: {radix: many}"})
    EXPECT_EQ(validate({yaml(text)}).status, 1) << text;
}

// The survey finds a key only if it gets that far; vectors/schema/starts.yaml then needs a
// scenario.
TEST(Schema, HasEveryKeyThatTheReadersName) {
  const std::string schema = read_file(kSchema);
  const std::regex reading(
      R"re([.>](?:has|count|integer|number|flag|choice|option|quantity|bytes|time|rate|section|sections|words)\(\s*"([a-z_]+)")re");
  int keys = 0;
  for (const char* folder : {"network", "workload", "scenario"}) {
    for (const fs::path& file :
         fs::recursive_directory_iterator(fs::path(WEFT_SOURCE_DIR) / "testbench" / folder)) {
      if (file.extension() != ".cpp") continue;
      const std::string text = read_file(file);
      for (std::sregex_iterator key(text.begin(), text.end(), reading);
           key != std::sregex_iterator(); ++key, ++keys)
        EXPECT_NE(schema.find('"' + key->str(1) + "\":"), std::string::npos) << file << key->str(1);
    }
  }
  EXPECT_GT(keys, 200);
}

}  // namespace
}  // namespace weft::test
