#include "verify/switch_stimulus.hpp"

#include <map>

namespace weft {

Constraints switch_limits(const SwitchSetup& setup) {
  Constraints limits{.inputs = setup.spec.ports,
                     .outputs = setup.spec.ports,
                     .destinations = {},
                     .most_bytes = setup.spec.largest_packet};
  // A few addresses for each route will do, and no route then outweighs the others.
  constexpr int kAddressesForEachRoute = 2;
  std::map<std::uint64_t, int> addresses_by_route;
  for (int address = 0; address < setup.routes.destinations(); ++address) {
    const std::uint64_t ports = setup.routes.to(address).mask();
    if (ports != 0 && addresses_by_route[ports]++ < kAddressesForEachRoute)
      limits.destinations.push_back(address);
  }
  return limits;
}

Header header_for(const Feed::Numbered& numbered) {
  const Stimulus& packet = *numbered.packet;
  // A switch must carry also the fields that it has no use for.
  Header header;
  const Seed noise = Seed(numbered.number) / "header";
  Layout<Header>::visit([&](const char* name, int /*first*/, int width, auto field) {
    header.*field = static_cast<std::remove_cvref_t<decltype(header.*field)>>(
        (noise / name).value() >> (64 - width));
  });
  header.kind = Kind::data;
  header.destination = packet.to;
  header.length = static_cast<std::uint16_t>(packet.bytes);
  header.lane = static_cast<std::uint8_t>(packet.lane);
  header.serial = static_cast<std::uint32_t>(numbered.number);
  return header;
}

}  // namespace weft
