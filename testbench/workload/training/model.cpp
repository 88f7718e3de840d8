#include "training/model.hpp"

#include "system/product_files.hpp"
#include "training/training_keys.hpp"

namespace weft {
namespace {

Node load_preset(Section& section, const ChoiceKey& key) {
  return load_yaml(product_folder("vectors/models") / (section.read(key) + ".yaml"));
}

}  // namespace

Model read_model(Section& job) {
  Node preset;
  if (!job.is_map(keys::training::kModel)) preset = load_preset(job, keys::training::kModel);
  Section& section = job.expand(keys::training::kModel);
  if (section.has(keys::model::kPreset)) preset = load_preset(section, keys::model::kPreset);
  std::vector<std::string> no_warnings;
  Section usual(preset, "", no_warnings);
  const auto read = [&](const WholeKey& key, std::optional<int> fallback, Range<int> range) {
    const int value = section.read(key, usual.has(key) ? usual.read(key) : fallback, range);
    if (value > range.most)
      section.refuse(
          key, "is " + std::to_string(value) + " in the preset; give one that fits the other keys");
    return value;
  };

  using namespace keys::model;
  Model model{};
  model.layers = read(kLayers, kLayers.usual, kLayers.range);
  model.hidden = read(kHidden, kHidden.usual, kHidden.range);
  model.ffn = read(kFfn, 4 * model.hidden, kFfn.range);
  model.is_gated = section.read(kGated, usual.read(kGated));
  model.heads = read(kHeads, std::max(model.hidden / 128, 1), {1, model.hidden});
  model.kv_heads = read(kKvHeads, model.heads, {1, model.heads});
  model.vocabulary = read(kVocabulary, kVocabulary.usual, kVocabulary.range);
  model.experts = read(kExperts, kExperts.usual, kExperts.range);
  model.top_k = read(kTopK, std::min(model.experts, 2), {1, model.experts});
  return model;
}

}  // namespace weft
