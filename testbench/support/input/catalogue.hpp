#pragma once

#include <string>
#include <vector>

#include "input/section.hpp"
#include "system/product_files.hpp"

namespace weft {

/// One file of vectors/parts: presets that a key names, or that a map changes.
template <class Part>
class Catalogue {
 public:
  using Reader = Part (*)(Section&, const Part&);

  Catalogue(const char* file, Reader read)
      : node_(load_yaml(product_folder("vectors/parts") / file)), read_(read) {}

  Part preset(const std::string& name) {
    const Part part = read_(all_.section(name), {});
    all_.section(name).refuse_unknown_keys();
    return part;
  }

  std::vector<std::string> names() const { return all_.keys(); }

  Part read(Section& parent, const std::string& key, const Part& usual) {
    std::string name;
    if (parent.has(key) && !parent.is_map(key)) name = parent.choice(key, kRequired, all_.keys());
    Section& section = parent.expand(key);
    if (section.has("preset")) name = section.choice("preset", kRequired, all_.keys());
    if (!name.empty()) section.record("preset", name);
    return read_(section, name.empty() ? usual : preset(name));
  }

 private:
  Node node_;
  Reader read_;
  std::vector<std::string> no_warnings_;
  Section all_{node_, "", no_warnings_};
};

}  // namespace weft
