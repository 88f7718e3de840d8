#pragma once

#include <boost/container/static_vector.hpp>

#include "jobs/graph.hpp"

namespace weft {

template <class Envelope>
using Forms = boost::container::static_vector<Envelope, 4>;

/// Each different thing that a receive may say, to take a message with this `from` and `tag`. The
/// envelope itself comes first.
template <class Envelope>
Forms<Envelope> wildcard_forms(const Envelope& message) {
  Forms<Envelope> forms{message};
  if (message.from != kAnyRank) forms.emplace_back(message).from = kAnyRank;
  if (message.tag == kAnyTag || (message.tag & kPrivateTag) != 0) return forms;
  for (const Envelope& form : Forms<Envelope>(forms)) forms.emplace_back(form).tag = kAnyTag;
  return forms;
}

}  // namespace weft
