#pragma once

#include <memory>
#include <tuple>
#include <vector>

#include "weft/base/port_set.hpp"
#include "weft/base/random.hpp"
#include "weft/base/registry.hpp"
#include "weft/protocol/layout.hpp"

namespace weft {

/// The inputs that ask for each output in one cycle.
template <class Set>
struct Requests {
  explicit Requests(int ports) : inputs(ports), lanes(ports) {}

  Set outputs;              ///< those that some input asks for
  std::vector<Set> inputs;  ///< by output; stale for the others
  std::vector<int> lanes;   ///< by output: the lane that it serves, where lanes are ranked; else 0
};

/// An input, and the output that it has won.
struct Pairing {
  int input;
  int output;
};

/// Pairs inputs with outputs, once a cycle.
template <class Set>
class Allocator {
 public:
  virtual ~Allocator() = default;
  /// Appends to `pairs`. It may use up `requests`.
  virtual void allocate(Requests<Set>& requests, std::vector<Pairing>& pairs) = 0;
  /// The same as `allocate` when only one output is asked for, but quicker. Returns the input.
  virtual int allocate_one(int output, int lane, const Set& inputs) = 0;
};

/// An allocator's entry in the registry: a factory for each width of port set.
struct AllocatorKind {
  template <class Set>
  using Factory = std::unique_ptr<Allocator<Set>> (*)(int ports, int iterations, Seed seed);

  std::tuple<Factory<SmallPortSet>, Factory<PortSet>> factories;

  template <class Set>
  std::unique_ptr<Allocator<Set>> make(int ports, int iterations, Seed seed) const {
    return std::get<Factory<Set>>(factories)(ports, iterations, seed);
  }
};

/// The twin of NAME is rtl/policy/weft_NAME.sv.
using Allocators = Registry<AllocatorKind>;

inline Seed grant_seed(Seed device, int port) { return device / "grant" / port; }
inline Seed accept_seed(Seed device, int port) { return device / "accept" / port; }

}  // namespace weft
