#pragma once

#include <cstdint>

#include "input/section.hpp"

namespace weft {

/// A transformer's shape. Biases and norms are left out.
struct Model {
  int layers;
  int hidden;
  int ffn;
  bool is_gated;  ///< its feed-forward block has three matrices, not two
  int heads;
  int kv_heads;
  int vocabulary;
  int experts;  ///< 1 if it is dense
  int top_k;    ///< experts for each token

  /// The width of the keys, and of the values.
  double kv_width() const { return 1.0 * hidden / heads * kv_heads; }
  // Of one layer.
  double attention_parameters() const { return 2.0 * hidden * (hidden + kv_width()); }
  double expert_parameters() const { return (is_gated ? 3.0 : 2.0) * hidden * ffn; }
  /// The parameters of the embedding; the output layer has as many.
  double embedding_parameters() const { return 1.0 * hidden * vocabulary; }
  double parameters() const {
    return layers * (attention_parameters() + experts * expert_parameters()) +
           2 * embedding_parameters();
  }
};

/// Reads `model`: a preset's name, or a map that may start from one.
Model read_model(Section& job);

}  // namespace weft
