#include "weft/switch/reducer.hpp"

#include <algorithm>
#include <cmath>

#include "weft/base/failure.hpp"

namespace weft {
namespace {

double operand_bits_per_second(const SwitchSetup& setup) {
  if (setup.spec.reduction_rate)
    return static_cast<double>(setup.spec.reduction_rate->bits_per_second());
  double all = 0;
  for (int port = 0; port < setup.spec.ports; ++port)
    all += static_cast<double>(setup.rate_of(port).bits_per_second());
  return all;
}

}  // namespace

Reducer::Reducer(const SwitchSetup& setup, TransitChecker& transit)
    : setup_(setup),
      transit_(transit),
      ps_per_byte_(8e12 / operand_bits_per_second(setup)),
      inputs_(setup.spec.ports) {}

void Reducer::add(int input, PacketHandle handle) {
  inputs_[input].waiting.push(handle);
  if (inputs_[input].waiting.size() == 1) await_first(input);
}

void Reducer::await_first(int input) {
  const Input& own = inputs_[input];
  turns_.emplace(std::max(transit_[own.waiting.front()].arrival.head, own.free_at), input);
}

Time Reducer::run(Time until, const Release& release) {
  while (!turns_.empty() && turns_.top().first < until) {
    const auto [at, index] = turns_.top();
    turns_.pop();
    Input& input = inputs_[index];
    const PacketHandle handle = input.waiting.front();
    input.waiting.pop();

    Transmission& arrival = transit_.claim(handle).arrival;
    const Time length = arrival.tail - arrival.head;
    arrival.tail = at + length;
    const auto& reductions = setup_.groups.reductions;
    if (const auto found = reductions.find(arrival.packet.header.destination);
        found != reductions.end())
      arrival.tail = add_up(arrival.packet.header, found->second, at, arrival.tail);
    arrival.head = arrival.tail - length;
    input.free_at = arrival.tail;
    release(index, handle);
    if (!input.waiting.empty()) await_first(index);
  }
  return turns_.empty() ? kNever : turns_.top().first;
}

Time Reducer::add_up(Header& header, const GroupTable::Reduction& reduction, Time start,
                     Time tail) {
  adder_free_at_ =
      std::max(adder_free_at_, start) + Time{std::llround(ps_per_byte_ * header.payload)};
  tail = std::max(tail, adder_free_at_);
  const auto [entry, is_new] =
      sums_.try_emplace({header.destination, header.connection, header.message, header.serial});
  Sum& sum = entry->second;
  if (is_new) held_bytes_ += header.payload;
  if (held_bytes_ > setup_.spec.reduction_bytes)
    throw Failure(to_string(header) + " begins a sum, and there is no room for it", start);
  sum.whole_at = std::max(sum.whole_at, tail);
  if (++sum.contributions < reduction.contributions) {
    header.destination = setup_.groups.nowhere;
    return tail;
  }
  header.destination = reduction.result;
  held_bytes_ -= header.payload;
  return sums_.extract(entry).mapped().whole_at;
}

}  // namespace weft
