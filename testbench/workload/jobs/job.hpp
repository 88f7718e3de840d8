#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "collective/schedule.hpp"
#include "jobs/graph.hpp"
#include "software/kernel_plan.hpp"

namespace weft {

/// What some of a job's time and bytes are counted as.
struct Activity {
  std::string name;
  bool is_computation = false;  ///< communication that runs beside it is hidden
};

/// Ranks that run collectives together, on connections of their own.
struct Group {
  std::vector<int> ranks;  ///< in the order of its members
  int activity = 0;
  bool hideable = false;
  bool is_awaited_last = false;  ///< only at the end of each lap

  int member_of(int rank) const;
};

/// One of a job's different collectives.
struct Call {
  int group;
  Task task;
  std::string algorithm;  ///< or `auto`
  std::int64_t times = 0;
  /// Each message of an all-to-all may be in proportion to the load of one of its ends.
  enum class Sized : std::uint8_t { evenly, by_receiver, by_sender };
  Sized sized = Sized::evenly;
  std::vector<double> loads;  ///< by member; their mean is 1
  bool uses_library = true;   ///< a benchmark's own barrier does not
};

/// All the sends from one rank to another.
struct Stream {
  std::int64_t bytes = 0;
  std::int64_t messages = 0;
};

/// One timed iteration of a job, over all its ranks.
struct Lap {
  Time start = kNever;
  Time finish{};
  int ends = 0;  ///< operations that have closed it
};

/// A program for each of some ranks, and in advance all the communication that they will ask for.
struct Job {
  using Figure = std::variant<std::monostate, std::int64_t, double, std::string>;
  using Row = std::vector<std::pair<std::string, Figure>>;
  /// What its own results are made from.
  struct Times {
    const std::vector<Lap>& laps;
    std::optional<Time> whole;  ///< none if it is unfinished
  };

  std::string name;
  std::string kind;
  Location where;
  std::vector<int> hosts;  ///< by rank
  Time start{};
  double scale = 1;  ///< its sizes and computation have been divided by this

  std::vector<Activity> activities;
  std::vector<Group> groups;
  std::vector<Call> calls;
  std::map<std::pair<int, int>, Stream> streams;  ///< by sender and receiver
  int activity_of_sends = 0;
  bool hides_sends = false;
  bool has_wildcards = false;
  /// Two receives could take one message, so timing may leave one of them waiting for ever.
  std::function<bool()> has_rival_receives = [] { return false; };
  int slots = 8;  ///< messages that a queue pair may have under way
  Slicing slicing;
  bool uses_library = true;          ///< otherwise it posts its messages to the NIC itself
  bool needs_host = false;           ///< it measures a host as much as a fabric
  std::optional<Software> software;  ///< none if that is ideal
  /// If it has one, this is called once it has software.
  std::function<void(Job& job)> adapt_to_software;

  int laps = 0;
  std::vector<int> shown_ranks{0};  ///< on its timeline
  std::function<std::unique_ptr<Program>(int rank)> program;
  std::function<std::vector<Row>(const Job& job, const Times& times)> results;
  /// Names an operation, in a message.
  std::function<std::string(int rank, OperationId id)> describe;

  std::vector<Schedule> schedules;                 ///< by call, once it is planned
  std::vector<std::optional<KernelPlan>> kernels;  ///< likewise; none if its software is ideal
  std::map<std::pair<int, int>, GroupLinks> links_of_streams;  ///< likewise

  int ranks() const { return static_cast<int>(hosts.size()); }
  std::vector<int> hosts_of(const Group& group) const;
  std::int64_t scaled(std::int64_t bytes) const;
  Time scaled(Time time) const;
  void count_sends(int from, int to, std::int64_t bytes, std::int64_t times);
};

}  // namespace weft
