#include "weft/bus/protocol_checker.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "weft/kernel/event_scheduler.hpp"

namespace weft {
namespace {

using sc_core::sc_time;

sc_time effective(const sc_time& delay) { return sc_core::sc_time_stamp() + delay; }

bool is_ignorable(const tlm::tlm_phase& phase) { return phase > tlm::END_RESP; }

}  // namespace

ProtocolChecker::ProtocolChecker(const sc_core::sc_module_name& name) : sc_module(name) {
  from_initiator_.bind(static_cast<tlm_fw_transport_if&>(*this));
  to_target_.bind(static_cast<tlm_bw_transport_if&>(*this));
}

void ProtocolChecker::require(bool holds, const char* rule) const {
  if (holds) return;
  SC_REPORT_ERROR(kFailureReport, fmt::format("{} at {}: the base protocol says that {}", name(),
                                              to_string(kernel_time()), rule)
                                      .c_str());
}

void ProtocolChecker::begin(const Payload& payload, Stage stage, const sc_time& at) {
  require(!open_.contains(&payload), "a payload is in one transaction at a time");
  require(payload.get_response_status() == tlm::TLM_INCOMPLETE_RESPONSE,
          "a response status starts as incomplete");
  require(!payload.is_dmi_allowed(), "the DMI hint starts as false");
  const unsigned char* data = payload.get_data_ptr();
  if (payload.is_read() || payload.is_write()) {
    require(data != nullptr && payload.get_data_length() > 0, "a read or a write has data");
    require(payload.get_streaming_width() > 0, "a streaming width is above zero");
  }
  require(payload.get_byte_enable_ptr() == nullptr || payload.get_byte_enable_length() > 0,
          "byte enables have a length");
  open_[&payload] = {stage,
                     at,
                     payload.get_command(),
                     data,
                     payload.get_byte_enable_ptr(),
                     payload.get_data_length(),
                     payload.get_streaming_width(),
                     {data, data + (payload.is_write() ? payload.get_data_length() : 0)}};
}

ProtocolChecker::Transaction& ProtocolChecker::step(const Payload& payload, const sc_time& at) {
  require(open_.contains(&payload), "a transaction starts with BEGIN_REQ, and ends once");
  Transaction& transaction = open_.at(&payload);
  require(at >= transaction.at, "the times of a transaction never fall");
  transaction.at = at;
  return transaction;
}

void ProtocolChecker::begin_request(const Payload& payload, const sc_time& at) {
  require(payload.has_mm() && payload.get_ref_count() > 0,
          "a non-blocking transaction has a memory manager, and a reference");
  require(!has_request_, "a request waits for the end of the one before");
  begin(payload, Stage::requested, at);
  has_request_ = true;
}

void ProtocolChecker::end_request(const Payload& payload, const sc_time& at) {
  Transaction& transaction = step(payload, at);
  require(transaction.stage == Stage::requested, "END_REQ follows BEGIN_REQ");
  transaction.stage = Stage::accepted;
  has_request_ = false;
}

/// The target has done its part.
void ProtocolChecker::answer(const Payload& payload, const sc_time& at) {
  Transaction& transaction = step(payload, at);
  if (transaction.stage == Stage::requested) end_request(payload, at);
  require(payload.get_response_status() != tlm::TLM_INCOMPLETE_RESPONSE,
          "a target sets the response status");
  require(payload.get_command() == transaction.command &&
              payload.get_data_ptr() == transaction.data &&
              payload.get_data_length() == transaction.length &&
              payload.get_byte_enable_ptr() == transaction.byte_enables &&
              payload.get_streaming_width() == transaction.streaming_width,
          "a transaction keeps its command, data pointer, length, byte enables and width");
  require(std::equal(transaction.written.begin(), transaction.written.end(), transaction.data),
          "the data of a write stays as it is");
}

void ProtocolChecker::begin_response(const Payload& payload, const sc_time& at) {
  const Stage stage = step(payload, at).stage;
  require(stage == Stage::requested || stage == Stage::accepted, "BEGIN_RESP follows a request");
  require(!has_response_, "a response waits for the end of the one before");
  answer(payload, at);
  open_.at(&payload).stage = Stage::answered;
  has_response_ = true;
}

void ProtocolChecker::end_response(const Payload& payload, const sc_time& at) {
  require(step(payload, at).stage == Stage::answered, "END_RESP follows BEGIN_RESP");
  has_response_ = false;
  end(payload);
}

void ProtocolChecker::end(const Payload& payload) {
  open_.erase(&payload);
  ++ended_;
}

void ProtocolChecker::b_transport(Payload& payload, sc_time& delay) {
  require(sc_core::sc_get_current_process_handle().proc_kind() != sc_core::SC_METHOD_PROC_,
          "b_transport is called from a thread");
  begin(payload, Stage::blocking, effective(delay));
  to_target_->b_transport(payload, delay);
  answer(payload, effective(delay));
  end(payload);
}

tlm::tlm_sync_enum ProtocolChecker::nb_transport_fw(Payload& payload, tlm::tlm_phase& phase,
                                                    sc_time& delay) {
  const tlm::tlm_phase sent = phase;
  const sc_time annotated = delay;
  require(sent == tlm::BEGIN_REQ || sent == tlm::END_RESP || is_ignorable(sent),
          "only BEGIN_REQ and END_RESP go forward");
  if (sent == tlm::BEGIN_REQ) begin_request(payload, effective(delay));
  if (sent == tlm::END_RESP) end_response(payload, effective(delay));

  const tlm::tlm_sync_enum result = to_target_->nb_transport_fw(payload, phase, delay);
  if (result == tlm::TLM_ACCEPTED) {
    require(phase == sent && delay == annotated, "TLM_ACCEPTED leaves the phase and the time");
  } else if (sent != tlm::BEGIN_REQ) {
    require(result == tlm::TLM_COMPLETED && sent == tlm::END_RESP, "nothing follows END_RESP");
  } else if (result == tlm::TLM_COMPLETED) {
    answer(payload, effective(delay));
    end(payload);
  } else {
    require(phase == tlm::END_REQ || phase == tlm::BEGIN_RESP,
            "BEGIN_REQ is updated to END_REQ or BEGIN_RESP");
    phase == tlm::END_REQ ? end_request(payload, effective(delay))
                          : begin_response(payload, effective(delay));
  }
  return result;
}

tlm::tlm_sync_enum ProtocolChecker::nb_transport_bw(Payload& payload, tlm::tlm_phase& phase,
                                                    sc_time& delay) {
  const tlm::tlm_phase sent = phase;
  const sc_time annotated = delay;
  require(sent == tlm::END_REQ || sent == tlm::BEGIN_RESP || is_ignorable(sent),
          "only END_REQ and BEGIN_RESP go backward");
  if (sent == tlm::END_REQ) end_request(payload, effective(delay));
  if (sent == tlm::BEGIN_RESP) begin_response(payload, effective(delay));

  const tlm::tlm_sync_enum result = from_initiator_->nb_transport_bw(payload, phase, delay);
  if (result == tlm::TLM_ACCEPTED) {
    require(phase == sent && delay == annotated, "TLM_ACCEPTED leaves the phase and the time");
    return result;
  }
  require(sent == tlm::BEGIN_RESP && (result == tlm::TLM_COMPLETED || phase == tlm::END_RESP),
          "an initiator answers only BEGIN_RESP, and with END_RESP or TLM_COMPLETED");
  end_response(payload, effective(delay));
  return result;
}

}  // namespace weft
