#pragma once

#include <optional>
#include <string>
#include <vector>

#include "jobs/job.hpp"
#include "topology/topology.hpp"

namespace weft {

/// A kind of job goes by the key that only it has. It is given a job with its name, its start, and
/// the hosts that it may use.
using JobReader = void (*)(Section& section, const Topology& topology, Job& job);
using JobKinds = Registry<JobReader>;

/// The jobs of `traffic`: a list under `jobs`, or the one that its own keys describe; or none.
/// `taken_key` has been read as something else.
std::vector<Job> read_jobs(Section& section, const Topology& topology, std::string_view taken_key);

// For kinds of job.

/// Leaves the job that many hosts. Refuses too few, and any that the user has named in vain.
void keep_hosts(Section& section, const Topology& topology, Job& job, std::int64_t ranks,
                const std::string& whose);
/// One size, a list, or `{from, to, factor}`.
std::vector<std::int64_t> read_sizes(Section& section, const QuantityKey& key,
                                     std::optional<std::int64_t> fallback);
/// The names of the algorithms, and `auto`.
std::vector<std::string> algorithm_choices();
/// That algorithm if it can do the collective, and otherwise `auto`.
std::string where_it_can(const std::string& algorithm, Collective kind);
/// `channels` and `slice`.
void read_slicing(Section& section, Job& job);
void read_scale(Section& section, Job& job);

}  // namespace weft
