#pragma once

#include <cstdint>
#include <initializer_list>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "weft/base/registry.hpp"
#include "weft/spec/nic_spec.hpp"
#include "weft/spec/switch_spec.hpp"

namespace weft {

class Firmware;

/// The kinds of event that a congestion control wants to hear of.
class EventSet {
 public:
  constexpr EventSet(std::initializer_list<EventKind> kinds = {}) {
    for (const EventKind kind : kinds) bits_ |= 1U << static_cast<int>(kind);
  }
  constexpr bool has(EventKind kind) const { return (bits_ >> static_cast<int>(kind) & 1U) != 0; }
  constexpr EventSet with(EventKind kind) const {
    EventSet more{kind};
    more.bits_ |= bits_;
    return more;
  }
  constexpr std::uint32_t bits() const { return bits_; }

 private:
  std::uint32_t bits_ = 0;
};

/// A program for a NIC's firmware. It acts only through the `Firmware` that it was made with.
///
/// It sees a queue pair as one connection: an event's `connection` is the number of the congestion
/// context, and `opened` comes only with the first message that the context sends to a host.
class CongestionControl {
 public:
  virtual ~CongestionControl() = default;

  virtual void on_event(const Event& event, Time now) = 0;
  /// In place of `opened`, for each later message.
  virtual void on_message(const Event& /*event*/, Time /*now*/) {}
  /// A context's last message has ended.
  virtual void on_idle(int /*context*/, Time /*now*/) {}
  /// Fast-forward has carried a context's bytes for so long. Its timers should not count that.
  virtual void on_skip(int /*context*/, Time /*length*/) {}
  /// An alarm that it has set. That of a context's number is cleared when the context falls idle.
  virtual void on_alarm(int /*alarm*/, Time /*now*/) {}
};

/// A number that a user may set.
struct Tunable {
  enum class Unit : std::uint8_t { number, bytes, picoseconds, bits_per_second };

  std::string name;
  Unit unit;
  double usual;
  double least;
  double most;
  const char* meaning = "";    ///< for the schema and the manual
  const char* rule = nullptr;  ///< if `usual` depends on the NIC, how
};

/// A congestion control's entry in the registry: how to make it, and what it needs.
struct CongestionKind {
  /// Null if there is nothing to run.
  std::unique_ptr<CongestionControl> (*make)(Firmware& firmware) = nullptr;
  /// The settings that it offers, with their defaults for such a NIC.
  std::vector<Tunable> (*tunables)(const NicSpec& spec, Rate line_rate) = nullptr;
  EventSet events;    ///< that it is told of
  double window = 0;  ///< the default, in bandwidth-delay products; 0 if it needs none
  /// If packets need grants: the share of a window that may go without.
  std::optional<double> ungranted;
  bool reads_marks = false;
  std::optional<Marking> marking;  ///< if it has thresholds of its own
};

using CongestionControls = Registry<CongestionKind>;

/// The packets that a context may send before any grant; nothing if it needs no grants.
inline std::optional<std::uint32_t> ungranted_packets(const NicSpec& spec) {
  const std::optional<double> share = CongestionControls::get(spec.congestion).ungranted;
  if (!share) return std::nullopt;
  return static_cast<std::uint32_t>(*share * spec.window);
}

/// What the core tells its firmware of, which counts each context's messages for any control.
inline EventSet firmware_events(const NicSpec& spec) {
  const CongestionKind& kind = CongestionControls::get(spec.congestion);
  return kind.make != nullptr ? kind.events.with(EventKind::opened) : kind.events;
}

}  // namespace weft
