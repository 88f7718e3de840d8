#pragma once

#include "jobs/job_reader.hpp"
#include "training/step.hpp"

namespace weft {

/// Reads a job's model, batch and NPU, and its plan for that many hosts.
Training read_training(Section& section, int hosts);

/// By `Work`: an algorithm's name, or `auto`.
using WorkAlgorithms = std::vector<std::string>;
WorkAlgorithms read_algorithms(Section& section);

/// Gives a job, which has its hosts and its scale, the steps of a training run.
void add_steps(const Training& training, const WorkAlgorithms& algorithms, Job& job);

}  // namespace weft
