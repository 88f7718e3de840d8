#pragma once

#include <cstdint>
#include <vector>

namespace weft {

/// The links that a stream uses. Links that all streams use alike count as one.
struct Footprint {
  struct Use {
    int link;
    double ps_per_byte;  ///< of the stream's payload; 0 if that is too little to count
    bool is_by_chance;   ///< a hash may send all of it this way, or none
    bool is_for_acknowledgements = false;  ///< alone
    int real_links = 1;                    ///< that count as this one
  };

  std::vector<Use> uses;
  int sender;
  std::uint64_t activity;
};

/// The max-min fair rates of the streams that are active. Each link works out the rate at which it
/// would be full, given what the other links allow its streams, until none changes (after Charny,
/// Clark and Jain, 1995). So a change costs only as much as it affects.
///
///     shares.start(stream);
///     for (const int changed : shares.solve()) use(shares.rate(changed));
class FairShares {
 public:
  explicit FairShares(std::vector<Footprint> footprints);

  void start(int stream);
  void stop(int stream);
  /// Returns the active streams whose rates or rivals may have changed. Good until the next call.
  const std::vector<int>& solve();

  /// In bytes a picosecond.
  double rate(int stream) const { return limit_of(stream, kNoLink).rate; }
  /// With the fabric to itself.
  double lone_rate(int stream) const { return lone_rates_[stream]; }
  /// A hash of the other activities on its links, and of whether acknowledgements meet data.
  std::uint64_t rivals(int stream) const;
  /// A hash of the streams that chance may put on one link with it.
  std::uint64_t collisions(int stream) const;
  /// The streams whose data is on one of its links, in the mean over its own bytes. It is 0 unless
  /// other hosts overload one of them.
  double crowd(int stream) const;
  /// Its rate over that of the slowest stream on its links that an overloaded link holds back, or 1
  /// if that is more. Such a stream's queue may back up into its way.
  double blocking(int stream) const;
  /// Whether it may contend with another host's streams for a full link.
  bool meets_other_hosts(int stream) const;
  /// Whether it contends for a link with any other stream, even one from its own host.
  bool shares_a_full_link(int stream) const;
  /// A hash of all the streams whose data is on its links.
  std::uint64_t neighbours(int stream) const;

  int links() const { return static_cast<int>(links_.size()); }
  const std::vector<Footprint::Use>& uses(int stream) const { return footprints_[stream].uses; }
  /// Its streams affect each other: it is nearly full, or may be.
  bool is_contended(int link) const { return links_[link].is_contended; }
  void for_each_user(int link, auto visit) const {
    for (const User& user : links_[link].users) visit(user.stream, user.is_for_acknowledgements);
  }

 private:
  static constexpr int kNoLink = -1;

  struct User {
    int stream;
    bool is_by_chance;
    bool is_for_acknowledgements;
    double ps_per_byte;
  };
  struct Link {
    std::vector<User> users;
    double level;         // the rate of the streams that it holds back; infinite if there are none
    double slowest_held;  // of those that another link's overload holds back; likewise
    std::uint64_t activities = 0;  // these two are sums of hashes
    std::uint64_t streams = 0;
    int acknowledgers = 0;
    bool is_contended = false;
    bool is_overloaded = false;  // by several hosts
    bool may_collide = false;    // several hosts' streams, by chance
    bool is_queued = false;
    std::uint64_t solved_in = 0;
    int turns = 0;  // in that call
  };

  struct Limit {
    double rate;
    bool is_of_overload;
  };

  Limit limit_of(int stream, int but_for) const;
  void enqueue(int link);
  void enqueue_links_beside(int link);
  void update_level(int link);
  void describe(Link& link);

  std::vector<Footprint> footprints_;
  std::vector<double> lone_rates_;
  std::vector<Link> links_;
  std::vector<int> queue_;
  std::vector<int> changed_;
  std::vector<std::uint64_t> changed_in_;  // by stream
  std::uint64_t calls_ = 0;
  // Kept for their memory.
  std::vector<std::pair<double, double>> demands_;
  std::vector<std::uint64_t> activities_;
};

}  // namespace weft
