#include "hosts/skipped_flows.hpp"

namespace weft {

void SkippedFlows::add(std::size_t flow, const Post& post) {
  outgoing_.push_back({static_cast<int>(flow), post, static_cast<std::int64_t>(post.bytes)});
  fast_forward_.add_source(static_cast<int>(flow), *this, post.connection);
}

Post SkippedFlows::take_post() {
  Outgoing& flow = outgoing_[due_.extract(due_.begin()).value().second];
  flow.resumes_at = kNever;
  flow.post.bytes = flow.undeparted = std::exchange(flow.held, 0);
  ++flow.post.message;
  return flow.post;
}

void SkippedFlows::departing(const Header& packet) {
  Outgoing& flow = outgoing_[packet.reply_connection];
  flow.undeparted -= packet.payload;
  if (flow.cut != 0)
    fast_forward_.nic_of(flow.stream).shorten(packet.reply_connection, std::exchange(flow.cut, 0));
}

bool SkippedFlows::sent(std::uint16_t connection, Time at) {
  return settle(connection, &Outgoing::awaits_sending, at);
}

bool SkippedFlows::received(std::uint16_t connection, Time at) {
  return settle(connection, &Outgoing::awaits_receiving, at);
}

bool SkippedFlows::settle(std::uint16_t connection, bool Outgoing::* awaited, Time at) {
  if (!std::exchange(outgoing_[connection].*awaited, false)) return false;
  line_up(connection, at);
  return true;
}

void SkippedFlows::line_up(std::uint16_t connection, Time at) {
  Outgoing& flow = outgoing_[connection];
  if (flow.resumes_at == kNever || flow.awaits_sending || flow.awaits_receiving) return;
  flow.resumes_at = fast_forward_.wake(host_, std::max(flow.resumes_at, at));
  due_.emplace(flow.resumes_at, connection);
}

std::int64_t SkippedFlows::hold_back(int queue) {
  Outgoing& flow = outgoing_[queue];
  due_.erase({std::exchange(flow.resumes_at, kNever), queue});
  const std::int64_t cut =
      bytes_to_cut(flow.undeparted, fast_forward_.nic_of(flow.stream).spec().payload);
  if (cut != 0) flow.awaits_sending = flow.awaits_receiving = true;
  flow.cut += cut;
  flow.undeparted -= cut;
  return flow.held += cut;
}

std::int64_t SkippedFlows::begin_message(int queue, Time /*posted_by*/) {
  return std::exchange(outgoing_[queue].held, 0);
}

void SkippedFlows::end_message(int queue, const Completion& completion) {
  on_end_(outgoing_[queue].stream, completion);
}

void SkippedFlows::resume(int queue, std::int64_t bytes, Time pause, Time at) {
  Outgoing& flow = outgoing_[queue];
  const auto connection = static_cast<std::uint16_t>(queue);
  flow.held += bytes;
  if (flow.held == 0) return;
  fast_forward_.nic_of(flow.stream).note_skip(connection, pause);
  flow.resumes_at = at;
  line_up(connection, at);
}

}  // namespace weft
