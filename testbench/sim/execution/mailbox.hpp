#pragma once

#include <cstdint>
#include <map>
#include <optional>

#include "jobs/wildcards.hpp"

namespace weft {

/// Matches one rank's receives with the messages that have come, each in order, as MPI does.
template <class Receive>
class Mailbox {
 public:
  struct Envelope {
    int group;
    int channel;
    int from;
    std::int64_t tag;

    auto operator<=>(const Envelope&) const = default;
  };

  explicit Mailbox(bool has_wildcards) : has_wildcards_(has_wildcards) {}

  /// True if its message is here. Otherwise it waits.
  bool post(const Envelope& wanted, const Receive& receive) {
    const auto found = first_of(messages_, wanted);
    if (found == messages_.end()) {
      receives_.emplace(Entry{wanted, turns_++}, receive);
      return false;
    }
    const std::uint64_t turn = found->first.second;
    for (const Envelope& form : forms_of(found->second)) messages_.erase({form, turn});
    return true;
  }

  /// The receive that a message ends. If there is none, the message waits.
  std::optional<Receive> deliver(const Envelope& message) {
    const auto forms = forms_of(message);
    auto oldest = receives_.end();
    for (const Envelope& form : forms) {
      const auto found = first_of(receives_, form);
      if (found != receives_.end() &&
          (oldest == receives_.end() || found->first.second < oldest->first.second))
        oldest = found;
    }
    if (oldest != receives_.end()) return receives_.extract(oldest).mapped();
    for (const Envelope& form : forms) messages_.emplace(Entry{form, turns_}, message);
    ++turns_;
    return std::nullopt;
  }

 private:
  using Entry = std::pair<Envelope, std::uint64_t>;

  static auto first_of(auto& entries, const Envelope& envelope) {
    const auto found = entries.lower_bound({envelope, 0});
    return found != entries.end() && found->first.first == envelope ? found : entries.end();
  }

  Forms<Envelope> forms_of(const Envelope& message) const {
    return has_wildcards_ ? wildcard_forms(message) : Forms<Envelope>{message};
  }

  bool has_wildcards_;
  std::uint64_t turns_ = 0;
  std::map<Entry, Receive> receives_;
  std::map<Entry, Envelope> messages_;  // under each of their forms
};

}  // namespace weft
