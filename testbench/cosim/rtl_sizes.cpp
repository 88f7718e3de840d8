#include <algorithm>
#include <bit>

#include "cosim/rtl_build.hpp"

namespace weft {
namespace {

std::int64_t size_for(std::int64_t needed, std::int64_t least) {
  return static_cast<std::int64_t>(
      std::bit_ceil(static_cast<std::uint64_t>(std::max(needed, least))));
}

}  // namespace

RtlDesign design_for(const SwitchSpec& spec, int destinations) {
  const BufferSpec buffer = spec.buffer();
  const std::int64_t beat = spec.beat_bytes();
  const std::int64_t ports = size_for(spec.ports, 8);
  const std::int64_t lanes = size_for(spec.lanes.count(), 2);
  // Each queue keeps an empty word at its tail.
  const std::int64_t words =
      buffer.cells() * divide_up<std::int64_t>(buffer.cell_bytes, beat) + ports * lanes + 1;
  // The shortest packets, or the shortest of two beats, take the most beats for their bytes.
  const std::int64_t least_bytes_a_beat = std::min<std::int64_t>(kHeaderBytes, beat / 2);
  const std::int64_t staging =
      spec.staged_limit() / least_bytes_a_beat + spec.largest_packet / beat + 4;

  RtlDesign design{spec.is_router ? "weft_router" : "weft_switch",
                   {{"Ports", ports},
                    {"Lanes", lanes},
                    {"FlitsPerCycle", spec.flits_per_cycle},
                    {"BufferBeats", size_for(words, 8192)},
                    {"StagingBeats", size_for(staging, 512)},
                    {"Destinations", size_for(destinations, 1024)},
                    {"Iterations", spec.iterations == 1 ? 1 : size_for(spec.iterations, 4)}}};
  if (!spec.is_router) design.parameters["FlitBytes"] = spec.flit_bytes;
  return design;
}

RtlDesign design_for(const NicSpec& spec, int destinations) {
  return {"weft_nic",
          {{"Ports", spec.ports == 1 ? 1 : size_for(spec.ports, 4)},
           {"Lanes", size_for(spec.lanes().count(), 2)},
           {"Connections", size_for(spec.connections, 256)},
           {"ReceiveSlots", size_for(spec.receive_slots, 4096)},
           {"Destinations", size_for(destinations, 1024)}}};
}

}  // namespace weft
