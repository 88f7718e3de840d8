#include "training/model.hpp"

#include "system/product_files.hpp"

namespace weft {
namespace {

constexpr int kMostWidth = 1 << 22;

Node load_preset(Section& section, const std::string& key) {
  const std::filesystem::path folder = product_folder("vectors/models");
  return load_yaml(folder / (section.choice(key, kRequired, yaml_names_in(folder)) + ".yaml"));
}

}  // namespace

Model read_model(Section& job) {
  Node preset;
  if (!job.is_map("model")) preset = load_preset(job, "model");
  Section& section = job.expand("model");
  if (section.has("preset")) preset = load_preset(section, "preset");
  std::vector<std::string> no_warnings;
  Section usual(preset, "", no_warnings);
  const auto count = [&](const char* key, std::optional<int> fallback, Range<int> range) {
    if (usual.has(key)) fallback = usual.count(key, kRequired, {0, kMostWidth});
    const int value = section.count(key, fallback, range);
    if (value > range.most)
      section.refuse(
          key, "is " + std::to_string(value) + " in the preset; give one that fits the other keys");
    return value;
  };

  Model model{};
  model.layers = count("layers", kRequired, {1, 4096});
  model.hidden = count("hidden", kRequired, {1, kMostWidth / 4});
  model.ffn = count("ffn", 4 * model.hidden, {1, kMostWidth});
  model.is_gated = section.flag("gated", usual.flag("gated", false));
  model.heads = count("heads", std::max(model.hidden / 128, 1), {1, model.hidden});
  model.kv_heads = count("kv_heads", model.heads, {1, model.heads});
  model.vocabulary = count("vocabulary", 0, {0, kMostWidth});
  model.experts = count("experts", 1, {1, 4096});
  model.top_k = count("top_k", std::min(model.experts, 2), {1, model.experts});
  return model;
}

}  // namespace weft
