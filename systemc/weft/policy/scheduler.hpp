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
  std::uint32_t hold = 1;         ///< its cycles on the crossbar
  bool rests = false;             ///< its input then owes the crossbar's pace a cycle
  std::uint16_t bank = 0;         ///< of a shared memory
};

/// What can take a packet in one cycle.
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

/// A crossbar's queues, and the choice of which packets cross next. It has two stages: the outputs
/// make their offers, and in the next cycle those are matched. A core's cycle therefore calls
/// `match`, `enqueue`, `offer` and `dequeue`, in that order.
class Scheduler {
 public:
  virtual ~Scheduler() = default;

  virtual void enqueue(const CrossbarRequest& request) = 0;
  /// `soon` has the ports that are free in the next cycle unless they are matched in this one, and
  /// the lanes that are open in this one. False if the next cycle can have no match.
  virtual bool offer(const Availability& soon, Cycle now) = 0;
  /// Valid until the next call.
  virtual const Grants& match(const Availability& free, Cycle now) = 0;
  /// Takes the packets that were matched out of their queues.
  virtual void dequeue(const Availability& soon, Cycle now) = 0;

  /// Both stages at once, for a caller that has no cycles.
  virtual const Grants& grant(const Availability& free, Cycle now) = 0;
  /// The same as `enqueue` and `grant`, for a packet that can go and has no rival.
  virtual void grant_alone(const CrossbarRequest& request, Cycle now) = 0;
};

std::unique_ptr<Scheduler> make_input_queued_scheduler(const SwitchSetup& setup);
std::unique_ptr<Scheduler> make_output_queued_scheduler(const SwitchSpec& spec);

inline std::unique_ptr<Scheduler> make_scheduler(const SwitchSetup& setup) {
  return setup.spec.has_output_queues() ? make_output_queued_scheduler(setup.spec)
                                        : make_input_queued_scheduler(setup);
}

}  // namespace weft
