#pragma once

#include <string>

#include "input/section.hpp"
#include "weft/bus/specs.hpp"

namespace weft {

/// Channels or stacks that are all alike.
struct MemoryPart {
  MemorySpec channel;  ///< but its size is that of all
  int channels = 1;

  MemorySpec whole() const;
};

/// The host link of that name in vectors/parts.
HostLinkSpec link_preset(const std::string& name);
MemoryPart memory_preset(const std::string& name);

/// A preset's name, or a map of settings over its `preset` or else over `usual`.
HostLinkSpec read_host_link(Section& parent, const std::string& key, const HostLinkSpec& usual);
MemoryPart read_memory(Section& parent, const std::string& key, const MemoryPart& usual);

/// The names of the presets.
std::vector<std::string> host_link_names();
std::vector<std::string> memory_names();

}  // namespace weft
