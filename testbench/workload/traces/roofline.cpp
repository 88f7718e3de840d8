#include "traces/roofline.hpp"

#include <algorithm>

namespace weft {
namespace {

/// Of an H100 SXM's HBM3, by its data sheet: 3.35 TB/s.
constexpr std::int64_t kUsualMemoryRate = 8 * 3'350'000'000'000;
constexpr Range<std::int64_t> kSpeeds{1'000'000'000, 1'000'000'000'000'000'000};

const KeyTable kRooflineTable{"roofline", {"scenario.traffic", "traffic.jobs"}};
const QuantityKey kTraceFlops{
    kRooflineTable,
    "flops",
    kFlops,
    Rule{"none"},
    kSpeeds,
    "The NPU's speed, such as `400TFLOPS`. A trace with `num_ops` and no durations needs it."};
const QuantityKey kMemoryRate{
    kRooflineTable,
    "memory_rate",
    kBitsPerSecond,
    Rule{"3.35TB/s, an H100's, with a warning"},
    kSpeeds,
    "The speed of its memory. Loads and stores have it too, where ASTRA-sim has a separate "
    "remote memory."};

}  // namespace

Roofline::Roofline(Section& section) : section_(section) {
  if (section.has(kTraceFlops)) flops_ = static_cast<double>(section.read(kTraceFlops));
  if (section.has(kMemoryRate)) bytes_a_second();
}

double Roofline::seconds_of(const Work& work) {
  if (work.recorded_seconds > 0 && (work.operations == 0 || !flops_)) return work.recorded_seconds;
  if (work.operations > 0 && !flops_) {
    section_.refuse(
        kTraceFlops,
        "is missing: some nodes give num_ops and no duration. Give an NPU's, such as 400TFLOPS");
  }
  return std::max(work.operations > 0 ? work.operations / *flops_ : 0,
                  work.bytes > 0 ? work.bytes / bytes_a_second() : 0);
}

double Roofline::bytes_a_second() {
  if (bytes_a_second_) return *bytes_a_second_;
  if (!section_.has(kMemoryRate))
    section_.warn(kMemoryRate, "is not given, so a tensor_size moves at 3.35TB/s, as on an H100");
  const std::int64_t bits = section_.read(kMemoryRate, kUsualMemoryRate);
  return bytes_a_second_.emplace(static_cast<double>(bits) / 8);
}

}  // namespace weft
