#pragma once

// Values as bytes, for another process. All processes run one program, so plain values go as they
// lie.

#include <cereal/archives/binary.hpp>
#include <cereal/types/map.hpp>
#include <cereal/types/set.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/vector.hpp>
#include <sstream>
#include <type_traits>

#include "processes/process_group.hpp"

namespace cereal {

template <class Archive, class Plain>
  requires(std::is_trivially_copyable_v<Plain> && std::is_default_constructible_v<Plain> &&
           !std::is_arithmetic_v<Plain> && !std::is_enum_v<Plain> && !std::is_array_v<Plain>)
void serialize(Archive& archive, Plain& value) {
  archive(binary_data(&value, sizeof value));
}

}  // namespace cereal

namespace weft {

template <class... Values>
ProcessMessage pack(const Values&... values) {
  std::ostringstream bytes;
  cereal::BinaryOutputArchive{bytes}(values...);
  return std::move(bytes).str();
}

template <class... Values>
void unpack(ProcessMessage message, Values&... values) {
  std::istringstream bytes(std::move(message));
  cereal::BinaryInputArchive{bytes}(values...);
}

/// Calls `merge` in the leader with the value of each other process, which starts as `blank`.
template <class Value>
void gather(ProcessGroup& processes, const Value& own, const Value& blank, auto merge) {
  if (processes.count() == 1) return;
  std::vector<ProcessMessage> messages(processes.count());
  if (!processes.leads()) messages.front() = pack(own);
  messages = processes.exchange(std::move(messages));
  for (int process = 1; processes.leads() && process < processes.count(); ++process) {
    Value theirs = blank;
    unpack(std::move(messages[process]), theirs);
    merge(theirs);
  }
}

/// Gives every process the leader's values.
template <class... Values>
void broadcast(ProcessGroup& processes, Values&... values) {
  if (processes.count() == 1) return;
  std::vector<ProcessMessage> messages(processes.count(),
                                       processes.leads() ? pack(values...) : ProcessMessage());
  unpack(std::move(processes.exchange(std::move(messages)).front()), values...);
}

}  // namespace weft
