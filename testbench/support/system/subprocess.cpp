#include "system/subprocess.hpp"

#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include <boost/process/args.hpp>
#include <boost/process/child.hpp>
#include <boost/process/env.hpp>
#include <boost/process/exe.hpp>
#include <boost/process/extend.hpp>
#include <boost/process/io.hpp>
#include <boost/process/search_path.hpp>
#include <boost/process/start_dir.hpp>
#include <csignal>

#include "system/files.hpp"
#include "system/interrupts.hpp"

namespace weft {

namespace process = boost::process;

std::optional<std::filesystem::path> find_program(const std::string& name) {
  const std::filesystem::path program = name.find('/') == std::string::npos
                                            ? process::search_path(name)
                                            : std::filesystem::absolute(name);
  return is_regular_file(program) ? std::optional(program) : std::nullopt;
}

ProgramResult run_program(const std::vector<std::string>& command,
                          const std::filesystem::path& folder,
                          const std::map<std::string, std::string>& variables) {
  const std::optional<std::filesystem::path> program = find_program(command.front());
  if (!program) throw std::runtime_error("cannot find the program " + command.front());
  process::environment environment = boost::this_process::environment();
  for (const auto& [name, value] : variables) environment[name] = value;

  const CatchInterrupts interrupts;
  const ScratchFolder logs;
  process::child child(
      process::exe = program->string(), environment,
      process::extend::on_exec_setup =
          [](auto& /*executor*/) {
            setpgid(0, 0);
            prctl(PR_SET_PDEATHSIG, SIGKILL);
          },
      process::args = std::vector(command.begin() + 1, command.end()),
      process::start_dir = folder.string(),
      process::std_in<process::null, process::std_out> logs.path() / "out",
      process::std_err > logs.path() / "err");
  // Boost.Process cannot tell what a child used.
  child.detach();
  int status = 0;
  rusage usage{};
  do {
    if (is_interrupted()) kill(-child.id(), SIGKILL);
  } while (wait4(child.id(), &status, 0, &usage) < 0 && errno == EINTR);
  if (is_interrupted()) throw Interrupted();
  const auto seconds = [](timeval time) {
    return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_usec) / 1e6;
  };
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
          read_file(logs.path() / "out"), read_file(logs.path() / "err"),
          seconds(usage.ru_utime) + seconds(usage.ru_stime),
          static_cast<double>(usage.ru_maxrss) / 1024};
}

}  // namespace weft
