#pragma once

// Values as bytes, for another rank. All ranks run one program, so plain values go as they lie.

#include <cereal/archives/binary.hpp>
#include <cereal/types/map.hpp>
#include <cereal/types/set.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/vector.hpp>
#include <sstream>
#include <type_traits>

#include "ranks/ranks.hpp"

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
Parcel pack(const Values&... values) {
  std::ostringstream bytes;
  cereal::BinaryOutputArchive{bytes}(values...);
  return std::move(bytes).str();
}

template <class... Values>
void unpack(Parcel parcel, Values&... values) {
  std::istringstream bytes(std::move(parcel));
  cereal::BinaryInputArchive{bytes}(values...);
}

/// Calls `merge` in the leader with the value of each other rank, which starts as `blank`.
template <class Value>
void gather(Ranks& ranks, const Value& own, const Value& blank, auto merge) {
  if (ranks.count() == 1) return;
  std::vector<Parcel> parcels(ranks.count());
  if (!ranks.leads()) parcels.front() = pack(own);
  parcels = ranks.exchange(std::move(parcels));
  for (int rank = 1; ranks.leads() && rank < ranks.count(); ++rank) {
    Value theirs = blank;
    unpack(std::move(parcels[rank]), theirs);
    merge(theirs);
  }
}

/// Gives every rank the leader's values.
template <class... Values>
void broadcast(Ranks& ranks, Values&... values) {
  if (ranks.count() == 1) return;
  std::vector<Parcel> parcels(ranks.count(), ranks.leads() ? pack(values...) : Parcel());
  unpack(std::move(ranks.exchange(std::move(parcels)).front()), values...);
}

}  // namespace weft
