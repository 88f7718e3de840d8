// A workload of SimAI, as AICB writes it: a header, a count, and a line for each layer of one
// stage. Each line has a computation and a collective for the forward pass, the input's gradient
// and the weights' gradient. All ranks run the same.

#include <fmt/format.h>

#include <boost/algorithm/string.hpp>
#include <ranges>

#include "input/lines.hpp"
#include "traces/trace.hpp"

namespace weft {
namespace {

constexpr const char* kTransformer = "HYBRID_TRANSFORMER";
constexpr int kMostLayers = 1 << 20;

/// The ranks of one stage.
struct Degrees {
  int ranks = 0;
  int tp = 0;
  int ep = 1;
};

enum class Among : std::uint8_t { tp, dp, ep, dp_ep };

/// One of a layer's three phases.
struct Phase {
  Time compute{};
  std::optional<Collective> kind;
  Among among = Among::tp;
  std::int64_t bytes = 0;
};

struct Layer {
  std::string name;
  int line = 0;
  Phase forward;
  Phase input_gradient;
  Phase weight_gradient;
  Time update{};  // after each collective
};

bool is_header(const Lines& line) { return boost::istarts_with(line.word(), kTransformer); }

Degrees read_header(Lines& lines, Section& section) {
  const Location where = lines.where();
  lines.take();
  Degrees degrees;
  int stages = 1;
  const std::map<std::string, int*> counts{{"model_parallel_npu_group", &degrees.tp},
                                           {"ep", &degrees.ep},
                                           {"pp", &stages},
                                           {"all_gpus", &degrees.ranks}};
  while (!lines.word().empty()) {
    const std::string name = boost::to_lower_copy(
        boost::trim_right_copy_if(std::string(lines.take()), boost::is_any_of(":")));
    if (const auto found = counts.find(name); found != counts.end()) {
      *found->second = lines.take_count({1, 1 << 24}, "the value of " + name);
      continue;
    }
    if (name == "checkpoints" && lines.word() != "0")
      section.warn_at(where, "its checkpoints are left out, so no layer is computed again");
    while (lines.has_number()) lines.take();
  }
  if (degrees.ranks == 0 || degrees.tp == 0)
    throw InputError(where, "the header should give model_parallel_NPU_group and all_gpus");
  if (degrees.ranks % (std::int64_t{degrees.tp} * degrees.ep * stages) != 0)
    throw InputError(where, "model_parallel_NPU_group times ep times pp should divide all_gpus");
  degrees.ranks /= stages;
  if (degrees.ranks > kMaxRanks)
    throw InputError(where, fmt::format("a stage has more than {} ranks, the limit", kMaxRanks));
  if (stages > 1) {
    section.warn_at(where,
                    fmt::format("the layers are those of one stage of {}, so only its {} ranks "
                                "run, with no sends between stages and no bubble",
                                stages, degrees.ranks));
  }
  return degrees;
}

Time take_ns(Lines& lines, const char* what) {
  return lines.ungrouped().take_time(std::chrono::nanoseconds(1), kLongestTime, what);
}

Phase read_phase(Lines& lines, Among usual) {
  static const std::map<std::string, Collective> kKinds{
      {"ALLREDUCE", Collective::all_reduce},
      {"ALLGATHER", Collective::all_gather},
      {"REDUCESCATTER", Collective::reduce_scatter},
      {"ALLTOALL", Collective::all_to_all}};
  Phase phase{.compute = take_ns(lines, "a time of computing, in ns"), .among = usual};
  std::string word = boost::to_upper_copy(std::string(lines.word()));
  for (const auto& [suffix, among] : {std::pair{"_DP_EP", Among::dp_ep}, {"_EP", Among::ep}}) {
    if (!word.ends_with(suffix)) continue;
    word.erase(word.rfind(suffix));
    phase.among = among;
  }
  if (const auto found = kKinds.find(word); found != kKinds.end()) phase.kind = found->second;
  if (!phase.kind && word != "NONE")
    lines.refuse(
        "NONE, ALLREDUCE, ALLGATHER, REDUCESCATTER or ALLTOALL, which may end in _EP or _DP_EP");
  lines.take();
  phase.bytes = lines.ungrouped().take_whole({0, kMaxTransferBytes}, "a size, in bytes");
  return phase;
}

std::vector<Layer> read_layers(Lines& lines) {
  lines.next_line();
  const Location counted = lines.where();
  const int count = lines.take_count({1, kMostLayers}, "the number of layers");
  lines.expect_end();
  std::vector<Layer> layers;
  while (lines.next_line()) {
    Layer& layer = layers.emplace_back(Layer{std::string(lines.take()), lines.where().line});
    lines.take_whole({-1, kMostLayers}, "the layer that it depends on, or -1");
    layer.forward = read_phase(lines, Among::tp);
    layer.input_gradient = read_phase(lines, Among::tp);
    layer.weight_gradient = read_phase(lines, Among::dp);
    layer.update = take_ns(lines, "the time of an update, in ns");
    lines.expect_end();
  }
  if (std::ssize(layers) != count)
    throw InputError(counted,
                     fmt::format("it says {} layers, and {} follow", count, layers.size()));
  return layers;
}

/// Builds one rank's nodes. Computations that follow each other become one.
class RankWriter {
 public:
  RankWriter(const Degrees& degrees, int number, Trace& trace, Trace::Rank& rank)
      : degrees_(degrees), number_(number), trace_(trace), rank_(rank) {}

  void run(const Layer& layer, const Phase& phase, bool blocks) {
    computing_ += phase.compute;
    const auto [group, members] = group_of(phase.among);
    if (!phase.kind || phase.bytes == 0 || members == 1) return;
    finish_computing(layer);
    // SimAI gives an all-gather's whole size.
    const int parts = phase.kind == Collective::all_gather ? members : 1;
    rank_.collectives.push_back(
        {trace_.group_number(group), *phase.kind, divide_up<std::int64_t>(phase.bytes, parts)});
    const int node = add(layer, {.kind = Action::collective,
                                 .activity = Trace::collective,
                                 .call = static_cast<int>(rank_.collectives.size()) - 1});
    if (!blocks) return;
    last_ = node;
    computing_ = layer.update;
  }

  void finish_computing(const Layer& layer) {
    if (computing_ == Time{}) return;
    last_ = add(layer, {.kind = Action::compute,
                        .activity = Trace::compute,
                        .duration = std::exchange(computing_, {})});
  }

 private:
  /// Its name and size. Tensor parallelism has neighbouring ranks, and experts the next nearest.
  std::pair<std::string, int> group_of(Among among) const {
    const auto [ranks, tp, ep] = degrees_;
    if (among == Among::tp) return {fmt::format("tp {}", number_ / tp), tp};
    if (among == Among::dp) return {fmt::format("dp {}", number_ % tp), ranks / tp};
    if (among == Among::ep) return {fmt::format("ep {} {}", number_ % tp, number_ / tp / ep), ep};
    return {fmt::format("dp_ep {}", number_ % (tp * ep)), ranks / tp / ep};
  }

  int add(const Layer& layer, const Operation& operation) {
    const auto node = static_cast<int>(rank_.nodes.size());
    rank_.nodes.push_back({operation, trace_.store_name(layer.name), layer.line});
    if (last_ >= 0) rank_.edges.push_back({last_, node});
    return node;
  }

  const Degrees& degrees_;
  int number_;
  Trace& trace_;
  Trace::Rank& rank_;
  int last_ = -1;
  Time computing_{};
};

Trace read(const std::filesystem::path& path, Section& section) {
  const TextFile file = load_text(path);
  Lines lines(file);
  lines.skip_title(is_header, &section);
  const Degrees degrees = read_header(lines, section);
  const std::vector<Layer> layers = read_layers(lines);

  Trace trace;
  for (int number = 0; number < degrees.ranks; ++number) {
    Trace::Rank rank{file.where};
    RankWriter writer(degrees, number, trace, rank);
    for (const Layer& layer : layers) writer.run(layer, layer.forward, true);
    for (const Layer& layer : std::views::reverse(layers)) {
      writer.run(layer, layer.input_gradient, true);
      writer.run(layer, layer.weight_gradient, false);
    }
    writer.finish_computing(layers.front());
    if (rank.nodes.size() * degrees.ranks > Trace::kMostNodes) {
      throw InputError(file.where, fmt::format("its ranks have more than {} operations, the limit",
                                               Trace::kMostNodes));
    }
    trace.ranks.push_back(trace.store(rank));
  }
  return trace;
}

bool recognises(const TextFile& start) { return Lines(start).skip_title(is_header); }

const bool kAdded = TraceFormats::add("a SimAI workload", {recognises, read});

}  // namespace
}  // namespace weft
