#include "real_hosts/parts.hpp"

#include "system/product_files.hpp"
#include "weft/host/driver.h"

namespace weft {
namespace {

constexpr Time kLongestLatency = std::chrono::milliseconds(1);
constexpr std::uint64_t kMostBitsPerSecond = 1'000'000'000'000'000;

int read_packet_bytes(Section& section, const std::string& key, int usual) {
  const int bytes = section.bytes(key, usual, {32, 4096});
  if (bytes % 32 != 0) section.refuse(key, "should be a multiple of 32B");
  return bytes;
}

HostLinkSpec link_in(Section& section, const HostLinkSpec& usual) {
  return {.rate = section.rate("rate", usual.rate),
          .latency = section.time("latency", usual.latency, kLongestLatency),
          .payload = read_packet_bytes(section, "payload", usual.payload),
          .overhead = section.bytes("overhead", usual.overhead, {0, 4096}),
          .request = read_packet_bytes(section, "request", usual.request),
          .outstanding = section.count("outstanding", usual.outstanding, {1, 1 << 16})};
}

MemoryPart memory_in(Section& section, const MemoryPart& usual) {
  const MemorySpec& one = usual.channel;
  const auto size = section.quantity("size", kBytes, static_cast<std::int64_t>(one.size),
                                     {1 << 20, std::int64_t{1} << WEFT_OFFSET_BITS});
  const MemoryPart part{
      {.size = static_cast<std::uint64_t>(size),
       .rate = section.rate("rate", one.rate),
       .latency = section.time("latency", one.latency, kLongestLatency),
       .burst = section.bytes("burst", one.burst, {1, 4096}),
       .outstanding = section.count("outstanding", one.outstanding, {1, 1 << 16})},
      section.count("channels", usual.channels, {1, 1024})};
  if (part.channel.rate.bits_per_second() * part.channels > kMostBitsPerSecond)
    section.refuse("channels", "times rate should be at most 125 TB/s");
  return part;
}

/// One file of vectors/parts.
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

HostLinkSpec read_host_link(Section& parent, const std::string& key, const HostLinkSpec& usual) {
  return links().read(parent, key, usual);
}

MemoryPart read_memory(Section& parent, const std::string& key, const MemoryPart& usual) {
  return memories().read(parent, key, usual);
}

}  // namespace weft
