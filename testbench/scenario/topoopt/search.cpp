#include "topoopt/search.hpp"

#include <algorithm>
#include <limits>

namespace weft {
namespace {

constexpr int kStarts = 8;

/// A direct-connect fabric as a topology, with its routes.
class Built {
 public:
  Built(const Site& site, const DirectConnect& fabric)
      : topology_(fabric.build(site.cable, site.local, {})),
        routes_(topology_.routing(topology_)),
        sketch_{{site.devices}, topology_, routes_} {}
  Built(const Built&) = delete;
  Built& operator=(const Built&) = delete;

  const FabricSketch& sketch() const { return sketch_; }

 private:
  Topology topology_;
  std::vector<RouteTable> routes_;
  FabricSketch sketch_;
};

Found cheapest(const Site& site, const Traffic& traffic,
               const std::function<double(const FabricSketch&)>& cost) {
  Found best{.seconds = std::numeric_limits<double>::infinity()};
  for (const DirectConnect& fabric : candidate_fabrics(Needs(site.hosts, traffic), site.degree)) {
    const double seconds = cost(Built(site, fabric).sketch());
    if (seconds < best.seconds) best = {fabric, seconds};
  }
  return best;
}

/// TopoOpt's search, which improves the fabric and the parallel plan in turn.
class Alternation {
 public:
  Alternation(const Site& site, const Training& training, const WorkAlgorithms& algorithms,
              const std::vector<ParallelPlan>& plans)
      : site_(site), training_(training), algorithms_(algorithms) {
    const double rate =
        static_cast<double>(site.cable.spec.rate.bits_per_second()) / 8 * site.degree;
    for (const ParallelPlan& plan : plans)
      options_.push_back(
          {plan, training_seconds(under(plan), ideal_communication(rate, job_of(plan)))});
    std::ranges::stable_sort(options_, {}, &Option::least_seconds);
  }

  Found run() {
    for (int start = 0; start < std::min<int>(kStarts, options_.size()); ++start) {
      if (best_.plan && options_[start].least_seconds >= best_.seconds) break;
      for (Option* option = &options_[start]; !std::exchange(option->is_tried, true);) {
        const Found found = fabric_for(option->plan);
        note({start, false, option->plan, found.seconds}, found.fabric);
        option = plan_for(found, option, start);
      }
    }
    return best_;
  }

 private:
  struct Option {
    ParallelPlan plan;
    double least_seconds;
    bool is_tried = false;
  };

  Training under(const ParallelPlan& plan) const {
    Training training = training_;
    training.plan = plan;
    return training;
  }
  Job job_of(const ParallelPlan& plan) const {
    Job job{.hosts = span_of(0, site_.hosts)};
    add_steps(under(plan), algorithms_, job);
    return job;
  }

  Found fabric_for(const ParallelPlan& plan) const {
    const Traffic traffic{.workload = {{job_of(plan)}}};
    return cheapest(site_, traffic, [&](const FabricSketch& fabric) {
      return training_seconds(under(plan), communication_on(fabric, traffic.workload.jobs.front()));
    });
  }

  Option* plan_for(Found found, Option* best, int start) {
    const Built built(site_, found.fabric);
    const Option* before = best;
    for (Option& option : options_) {
      if (option.least_seconds >= found.seconds) break;
      const double seconds = training_seconds(
          under(option.plan), communication_on(built.sketch(), job_of(option.plan)));
      if (seconds >= found.seconds) continue;
      found.seconds = seconds;
      best = &option;
    }
    if (best != before) note({start, true, best->plan, found.seconds}, found.fabric);
    return best;
  }

  void note(const SearchRecord::Turn& turn, const DirectConnect& fabric) {
    best_.turns.push_back(turn);
    if (!best_.plan || turn.seconds < best_.seconds)
      best_ = {fabric, turn.seconds, turn.plan, best_.turns};
  }

  const Site& site_;
  const Training& training_;
  const WorkAlgorithms& algorithms_;
  std::vector<Option> options_;  // the most promising first
  Found best_{};
};

}  // namespace

Found find_fabric(const Site& site, const Traffic& traffic) {
  return cheapest(site, traffic,
                  [&](const FabricSketch& fabric) { return traffic_seconds(fabric, traffic); });
}

std::vector<ParallelPlan> possible_plans(const Training& training, int hosts,
                                         const std::function<bool(const char* key)>& is_free) {
  std::vector<ParallelPlan> plans{training.plan};
  for (const auto& [key, degree] : {std::pair{"tp", &ParallelPlan::tp},
                                    {"sp", &ParallelPlan::sp},
                                    {"ep", &ParallelPlan::ep},
                                    {"pp", &ParallelPlan::pp}}) {
    if (!is_free(key)) continue;
    for (ParallelPlan plan : std::exchange(plans, {})) {
      for (plan.*degree = 1; plan.*degree <= hosts; ++(plan.*degree)) {
        if (hosts % (plan.*degree) == 0 && hosts % (std::int64_t{plan.tp} * plan.sp * plan.pp) == 0)
          plans.push_back(plan);
      }
    }
  }
  for (ParallelPlan& plan : plans) {
    if (is_free("dp")) plan.dp = hosts / (plan.tp * plan.sp * plan.pp);
  }
  std::erase_if(plans, [&, trial = training](const ParallelPlan& plan) mutable {
    trial.plan = plan;
    return plan.ranks() != hosts || trial.flaw() ||
           trial.memory_needed() > static_cast<double>(trial.memory);
  });
  return plans;
}

Found find_fabric_and_plan(const Site& site, const Training& training,
                           const WorkAlgorithms& algorithms,
                           const std::vector<ParallelPlan>& plans) {
  return Alternation(site, training, algorithms, plans).run();
}

}  // namespace weft
