#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "weft/base/port_set.hpp"
#include "weft/spec/switch_spec.hpp"

namespace weft {

/// A packet that is ready to cross.
struct CrossbarRequest {
  std::uint32_t packet;  ///< the caller's small number for it
  std::uint16_t input;
  std::uint16_t output;
  std::uint16_t length;
  std::uint8_t lane;
  std::uint8_t arrival_lane = 0;  ///< whose buffer it takes
};

/// What can take a packet now.
struct Availability {
  explicit Availability(int ports) : lanes(ports) {}

  PortSet inputs;
  PortSet outputs;
  std::vector<LaneSet> lanes;  ///< by output: those with credit
};

/// The requests that cross in one cycle, and why others wait.
struct Grants {
  std::vector<CrossbarRequest> requests;
  bool contended = false;     ///< a request lost, and might win in the next cycle
  bool awaits_input = false;  ///< an output idles because the inputs with its packets are busy

  void clear() {
    requests.clear();
    contended = awaits_input = false;
  }
};

/// A crossbar's queues, and the choice of which packets cross next.
class Scheduler {
 public:
  virtual ~Scheduler() = default;

  virtual void enqueue(const CrossbarRequest& request) = 0;
  /// One cycle's grants, taken out of the queues. Valid until the next call.
  virtual const Grants& grant(const Availability& free) = 0;
  /// The same as `enqueue` and `grant`, for a packet that can go and has no rival.
  virtual void grant_alone(const CrossbarRequest& request) = 0;
};

std::unique_ptr<Scheduler> make_input_queued_scheduler(const SwitchSetup& setup);
std::unique_ptr<Scheduler> make_output_queued_scheduler(const SwitchSpec& spec);

inline std::unique_ptr<Scheduler> make_scheduler(const SwitchSetup& setup) {
  return setup.spec.queueing == Queueing::output ? make_output_queued_scheduler(setup.spec)
                                                 : make_input_queued_scheduler(setup);
}

}  // namespace weft
