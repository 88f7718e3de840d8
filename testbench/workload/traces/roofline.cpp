#include "traces/roofline.hpp"

#include <algorithm>

namespace weft {
namespace {

/// Of an H100 SXM's HBM3, by its data sheet: 3.35 TB/s.
constexpr std::int64_t kUsualMemoryRate = 8 * 3'350'000'000'000;
constexpr Range<std::int64_t> kSpeeds{1'000'000'000, 1'000'000'000'000'000'000};

}  // namespace

Roofline::Roofline(Section& section) : section_(section) {
  if (section.has("flops"))
    flops_ = static_cast<double>(section.quantity("flops", kFlops, kRequired, kSpeeds));
  if (section.has("memory_rate")) bytes_a_second();
}

double Roofline::seconds_of(const Work& work) {
  if (work.recorded_seconds > 0 && (work.operations == 0 || !flops_)) return work.recorded_seconds;
  if (work.operations > 0 && !flops_) {
    section_.refuse(
        "flops",
        "is missing: some nodes give num_ops and no duration. Give an NPU's, such as 400TFLOPS");
  }
  return std::max(work.operations > 0 ? work.operations / *flops_ : 0,
                  work.bytes > 0 ? work.bytes / bytes_a_second() : 0);
}

double Roofline::bytes_a_second() {
  if (bytes_a_second_) return *bytes_a_second_;
  if (!section_.has("memory_rate"))
    section_.warn("memory_rate", "is not given, so a tensor_size moves at 3.35TB/s, as on an H100");
  const std::int64_t bits =
      section_.quantity("memory_rate", kBitsPerSecond, kUsualMemoryRate, kSpeeds);
  return bytes_a_second_.emplace(static_cast<double>(bits) / 8);
}

}  // namespace weft
