#pragma once

#include <string>

#include "software/group_links.hpp"

namespace weft {

struct LibraryChoice {
  std::string algorithm;
  Protocol protocol = Protocol::simple;
};

/// What NCCL would take for a collective of that many bytes. `algorithm` is the user's, or `auto`.
LibraryChoice choose_as_nccl(const Software& software, const GroupLinks& links, Collective kind,
                             double bytes, const std::string& algorithm);
/// And for a send, or each of the sends of an all-to-all, a gather or a scatter.
Protocol protocol_of_send(const Software& software, double bytes);

/// Whether NCCL makes it of sends and receives.
constexpr bool is_made_of_sends(Collective kind) {
  return kind == Collective::all_to_all || kind == Collective::gather ||
         kind == Collective::scatter;
}

/// The most thread blocks that it gives a collective of such a group.
int most_blocks(const Software& software, const GroupLinks& links);

}  // namespace weft
