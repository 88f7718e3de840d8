#pragma once

#include <boost/json/value.hpp>
#include <optional>
#include <string>
#include <vector>

#include "output/named_values.hpp"
#include "result/status.hpp"

namespace weft {

/// The algorithm that some of a job's collectives ran by.
struct AlgorithmRow {
  std::string activity;
  std::string collective;
  std::int64_t ranks = 0;
  std::string algorithm;
  std::int64_t least_bytes = 0;
  std::int64_t most_bytes = 0;

  void fields(auto& field) {
    field("activity", activity);
    field("collective", collective);
    field("ranks", ranks);
    field("algorithm", algorithm);
    field("least_bytes", least_bytes);
    field("most_bytes", most_bytes);
  }
};

/// The percentage of each interval that one rank spent on one activity.
struct ActivityTrack {
  int rank = 0;
  std::string activity;
  std::vector<std::int64_t> percent;

  void fields(auto& field) {
    field("rank", rank);
    field("activity", activity);
    field("percent", percent);
  }
};

/// Some ranks' activities over the length of a job.
struct JobTimeline {
  double interval_ns = 0;
  std::vector<ActivityTrack> tracks;

  void fields(auto& field) {
    field("interval_ns", interval_ns);
    field("tracks", tracks);
  }
};

/// What became of one job. Its figures in ns and bytes are means over its ranks, at full scale.
struct JobRow {
  std::string name;
  std::string kind;
  int ranks = 0;
  double scale = 0;
  std::optional<std::string> software;
  Time start{};
  std::optional<Time> finish;
  std::optional<Unfinished> unfinished;
  std::optional<std::int64_t> unfinished_ranks;
  std::optional<std::vector<std::string>> waits;
  std::optional<double> time_ns;
  std::optional<double> compute_ns;
  NamedValues<std::optional<double>> exposed_ns;  ///< by the job's own activities
  std::optional<double> idle_ns;
  NamedValues<double> sent_bytes;  ///< likewise
  std::optional<double> scaling_excess_ns;
  boost::json::array results;  ///< a table with the columns of the job's kind
  std::vector<AlgorithmRow> algorithms;
  std::optional<JobTimeline> timeline;

  void fields(auto& field) {
    field("name", name);
    field("kind", kind);
    field("ranks", ranks);
    field("scale", scale);
    field.if_any("software", software);
    field("start_ns", start);
    field("finish_ns", finish);
    field.if_any("unfinished", unfinished);
    field.if_any("unfinished_ranks", unfinished_ranks);
    field.if_any("waits", waits);
    field("time_ns", time_ns);
    field("compute_ns", compute_ns);
    field("exposed_ns", exposed_ns);
    field("idle_ns", idle_ns);
    field("sent_bytes", sent_bytes);
    field.if_any("scaling_excess_ns", scaling_excess_ns);
    field("results", results);
    field("algorithms", algorithms);
    field.if_any("timeline", timeline);
  }
};

/// One step of TopoOpt's search.
struct SearchStep {
  int start = 0;
  std::string changed;  ///< `plan` or `fabric`
  int tp = 0;
  int sp = 0;
  int ep = 0;
  int pp = 0;
  int dp = 0;
  double estimate_ns = 0;

  void fields(auto& field) {
    field("start", start);
    field("new", changed);
    field("tp", tp);
    field("sp", sp);
    field("ep", ep);
    field("pp", pp);
    field("dp", dp);
    field("estimate_ns", estimate_ns);
  }
};

/// How TopoOpt came to its fabric.
struct SearchSummary {
  double estimate_ns = 0;
  std::vector<SearchStep> steps;

  void fields(auto& field) {
    field("estimate_ns", estimate_ns);
    field("turns", steps);
  }
};

}  // namespace weft
