#pragma once

#include <string>
#include <vector>

#include "input/node.hpp"

namespace weft {

/// What the command line changes in a scenario.
struct Overrides {
  std::vector<std::string> settings;  ///< KEY=VALUE
  std::string fidelity;
  std::string seed;

  /// `settings` come last, so that one can name a device beside --fidelity.
  void apply_to(Node& document) const {
    if (document.kind == Node::Kind::scalar || document.kind == Node::Kind::list) return;
    if (!fidelity.empty())
      document.set("fidelity", parse_yaml(fidelity, Location::of("--fidelity", 1)));
    if (!seed.empty()) document.set("seed", parse_yaml(seed, Location::of("--seed", 1)));
    int position = 0;
    for (const std::string& setting : settings) apply_setting(document, setting, ++position);
  }
};

}  // namespace weft
