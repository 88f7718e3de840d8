#include "processes/process_group.hpp"

#include <algorithm>

#include "input/input_error.hpp"

namespace weft {
namespace {

// The last byte of a message. After either kind of error, the rest is its message.
constexpr char kSound = 0;
constexpr char kBadInput = 1;
constexpr char kOtherError = 2;

/// Every process knows of it, and makes no further exchange.
struct SharedError {
  ProcessMessage message;
};

}  // namespace

std::vector<ProcessMessage> ProcessGroup::carry_marked(std::vector<ProcessMessage> messages,
                                                       char mark) {
  for (ProcessMessage& message : messages) message.push_back(mark);
  messages = carry(std::move(messages));
  for (ProcessMessage& message : messages) {
    if (message.back() != kSound) throw SharedError{std::move(message)};
    message.pop_back();
  }
  return messages;
}

std::vector<ProcessMessage> ProcessGroup::exchange(std::vector<ProcessMessage> messages) {
  return carry_marked(std::move(messages), kSound);
}

// Whatever the others are doing, their next exchange meets this one.
void ProcessGroup::together(const std::function<void()>& work) {
  if (count() == 1) return work();
  try {
    char mark = kSound;
    ProcessMessage message;
    try {
      work();
    } catch (const std::exception& error) {
      mark = dynamic_cast<const InputError*>(&error) != nullptr ? kBadInput : kOtherError;
      message = error.what();
    }
    carry_marked(std::vector(count(), message), mark);
  } catch (const SharedError& error) {
    if (!leads()) return;
    const std::string message = error.message.substr(0, error.message.size() - 1);
    if (error.message.back() == kBadInput) throw InputError(message);
    throw std::runtime_error(message);
  }
}

}  // namespace weft
