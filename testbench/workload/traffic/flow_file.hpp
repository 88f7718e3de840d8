#pragma once

#include <unordered_map>

#include "input/text_file.hpp"
#include "traffic/traffic.hpp"

namespace weft {

/// Flows as a file gives them, before they have a fabric.
class FlowList {
 public:
  /// A host, by its name or its number.
  struct End {
    std::string name;
    Location where;  ///< it is first named
  };
  /// One of a fat tree's, that is not there.
  struct FailedLink {
    int tier;  ///< from the leaves up
    int device;
    int link;  ///< among the device's uplinks, or at the top among all
    Location where;
  };

  std::vector<Flow> flows;  ///< whose `from` and `to` are among `ends`
  std::vector<End> ends;
  std::vector<Trigger> triggers;
  std::vector<FailedLink> failed_links;
  int hosts = 0;  ///< if the file says how many

  /// Named by its place, until it is given a name.
  Flow& add(const std::string& from, const std::string& to, std::int64_t bytes, Time start,
            const Location& where);
  Flow& add(int from, int to, std::int64_t bytes, Time start, const Location& where) {
    return add(std::to_string(from), std::to_string(to), bytes, start, where);
  }
  bool has_end(const std::string& name) const { return ends_by_name_.contains(name); }

 private:
  int end(const std::string& name, const Location& where);

  std::unordered_map<std::string, int> ends_by_name_;
};

/// Another tool's way to write flows. It is registered by what a message calls it.
struct FlowFormat {
  struct Source {
    const TextFile& file;
    Section& section;  ///< `traffic`, which may have keys of the format's own
    const Topology& topology;
    Seed seed;
  };

  bool (*recognises)(const TextFile& start);
  FlowList (*read)(const Source& source);
};
using FlowFormats = Registry<FlowFormat>;

/// Of `traffic: {file: ...}`; nothing if there is none, or it may be a trace. Throws `InputError`.
std::optional<FlowList> read_flow_file(Section& section, const Topology& topology, Seed seed);

/// Finds its hosts and links in the fabric. Throws `InputError`.
Traffic place(FlowList list, const Topology& topology);

/// The n of "Hn", "hn" or "n".
std::optional<int> host_number(std::string_view name);

}  // namespace weft
