#include "real_hosts/parts.hpp"

#include "input/catalogue.hpp"
#include "real_hosts/host_keys.hpp"
#include "weft/host/driver.h"

namespace weft {
namespace {

constexpr std::uint64_t kMostBitsPerSecond = 1'000'000'000'000'000;

int read_packet_bytes(Section& section, const BytesKey& key, int usual) {
  const int bytes = section.read(key, usual);
  if (bytes % 32 != 0) section.refuse(key, "should be a multiple of 32B");
  return bytes;
}

HostLinkSpec link_in(Section& section, const HostLinkSpec& usual) {
  return {.rate = section.read(keys::host_link::kRate, usual.rate),
          .latency = section.read(keys::host_link::kLatency, usual.latency),
          .payload = read_packet_bytes(section, keys::host_link::kPayload, usual.payload),
          .overhead = section.read(keys::host_link::kOverhead, usual.overhead),
          .request = read_packet_bytes(section, keys::host_link::kRequest, usual.request),
          .outstanding = section.read(keys::host_link::kOutstanding, usual.outstanding)};
}

MemoryPart memory_in(Section& section, const MemoryPart& usual) {
  const MemorySpec& one = usual.channel;
  const auto size = section.read(keys::memory::kSize, static_cast<std::int64_t>(one.size));
  const MemoryPart part{{.size = static_cast<std::uint64_t>(size),
                         .rate = section.read(keys::memory::kRate, one.rate),
                         .latency = section.read(keys::memory::kLatency, one.latency),
                         .burst = section.read(keys::memory::kBurst, one.burst),
                         .outstanding = section.read(keys::memory::kOutstanding, one.outstanding)},
                        section.read(keys::memory::kChannels, usual.channels)};
  if (part.channel.rate.bits_per_second() * part.channels > kMostBitsPerSecond)
    section.refuse(keys::memory::kChannels, "times rate should be at most 125 TB/s");
  return part;
}

Catalogue<HostLinkSpec> links() { return {"links.yaml", link_in}; }
Catalogue<MemoryPart> memories() { return {"memories.yaml", memory_in}; }

}  // namespace

MemorySpec MemoryPart::whole() const {
  MemorySpec all = channel;
  all.rate = Rate(channel.rate.bits_per_second() * channels);
  all.outstanding *= channels;
  return all;
}

HostLinkSpec link_preset(const std::string& name) { return links().preset(name); }
MemoryPart memory_preset(const std::string& name) { return memories().preset(name); }

std::vector<std::string> host_link_names() { return links().names(); }
std::vector<std::string> memory_names() { return memories().names(); }

HostLinkSpec read_host_link(Section& parent, const std::string& key, const HostLinkSpec& usual) {
  return links().read(parent, key, usual);
}

MemoryPart read_memory(Section& parent, const std::string& key, const MemoryPart& usual) {
  return memories().read(parent, key, usual);
}

}  // namespace weft
