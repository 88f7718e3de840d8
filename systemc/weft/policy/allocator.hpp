#pragma once

#include <memory>
#include <vector>

#include "weft/base/port_set.hpp"
#include "weft/base/random.hpp"
#include "weft/base/registry.hpp"
#include "weft/protocol/layout.hpp"

namespace weft {

struct Requests {
  explicit Requests(int ports) : outputs(ports), inputs(ports, PortSet(ports)) {}

  PortSet outputs;              ///< those that some input asks for
  std::vector<PortSet> inputs;  ///< by output; stale for the others
};

struct Pairing {
  int input;
  int output;
};

/// Pairs inputs with outputs, once a cycle.
class Allocator {
 public:
  virtual ~Allocator() = default;
  /// Appends to `pairs`. It may use up `requests`.
  virtual void allocate(Requests& requests, std::vector<Pairing>& pairs) = 0;
  /// The same as `allocate` with this as the only request, which every allocator grants.
  virtual void allocate_alone(Pairing pair) = 0;
};

struct AllocatorKind {
  AllocatorCode code;  ///< selects its twin in the RTL
  std::unique_ptr<Allocator> (*make)(int ports, int iterations, Seed seed);
};

using Allocators = Registry<AllocatorKind>;

inline Seed grant_seed(Seed device, int port) { return device / "grant" / port; }
inline Seed accept_seed(Seed device, int port) { return device / "accept" / port; }

}  // namespace weft
