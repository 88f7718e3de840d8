#include "ranks/ranks.hpp"

#include <algorithm>

#include "input/input_error.hpp"

namespace weft {
namespace {

// The last byte of a parcel. After either kind of error, the rest is its message.
constexpr char kSound = 0;
constexpr char kBadInput = 1;
constexpr char kOtherError = 2;

/// Every rank knows of it, and makes no further exchange.
struct SharedError {
  Parcel parcel;
};

}  // namespace

std::vector<Parcel> Ranks::carry_marked(std::vector<Parcel> parcels, char mark) {
  for (Parcel& parcel : parcels) parcel.push_back(mark);
  parcels = carry(std::move(parcels));
  for (Parcel& parcel : parcels) {
    if (parcel.back() != kSound) throw SharedError{std::move(parcel)};
    parcel.pop_back();
  }
  return parcels;
}

std::vector<Parcel> Ranks::exchange(std::vector<Parcel> parcels) {
  return carry_marked(std::move(parcels), kSound);
}

// Whatever the others are doing, their next exchange meets this one.
void Ranks::together(const std::function<void()>& work) {
  if (count() == 1) return work();
  try {
    char mark = kSound;
    Parcel message;
    try {
      work();
    } catch (const std::exception& error) {
      mark = dynamic_cast<const InputError*>(&error) != nullptr ? kBadInput : kOtherError;
      message = error.what();
    }
    carry_marked(std::vector(count(), message), mark);
  } catch (const SharedError& error) {
    if (!leads()) return;
    const std::string message = error.parcel.substr(0, error.parcel.size() - 1);
    if (error.parcel.back() == kBadInput) throw InputError(message);
    throw std::runtime_error(message);
  }
}

}  // namespace weft
