#include "software/software.hpp"

#include "input/catalogue.hpp"

namespace weft {
namespace {

constexpr Time kLongestCost = std::chrono::milliseconds(10);
constexpr Rule kOfPreset{"the preset's"};

std::vector<std::string> library_names();

const KeyTable kLibraryTable{"software", {"scenario.software"}};
const ChoiceKey kLibrary{kLibraryTable, "preset", "nccl-hopper", library_names,
                         "The costs that the other keys change."};
const ChoiceKey kGpu{kLibraryTable,
                     "gpu",
                     kOfPreset,
                     {"ampere", "hopper", "blackwell"},
                     "Whose rules NCCL [chooses by](machines.md#how-auto-chooses)."};
const ChoiceKey kProtocol{kLibraryTable,
                          "protocol",
                          "auto",
                          {"auto", "ll", "ll128", "simple"},
                          "The protocol of every collective, or a list of those that it may take, "
                          "as `NCCL_PROTO` would set them.",
                          {.list = true}};
const WholeKey kBlocks{
    kLibraryTable,
    "blocks",
    kOfPreset,
    {1, 1024},
    "The most thread blocks that a collective has on a GPU. NCCL calls them channels."};
const RateKey kReduceRate{
    kLibraryTable, "reduce_rate", kOfPreset,
    "The rate at which a GPU adds what it has received to its own data, on top of copying it."};
const TimeKey kProxyTime{
    kLibraryTable, "proxy_time", kOfPreset, kLongestCost,
    "A rank's proxy thread takes so long for each message to a NIC, and does one at a time."};
const TimeKey kPeerTime{kLibraryTable, "peer_time", kOfPreset, kLongestCost,
                        "An all-to-all, a gather or a scatter is a send or a receive for each "
                        "rank, and each rank adds so much to its launch."};
const ChoiceKey kPeerToPeer{
    kLibraryTable,
    "peer_to_peer",
    "in-server",
    {"in-server", "all"},
    "The peers whose memory a GPU writes to itself. It reaches the others through the proxy."};
const NestedKey kLl{
    kLibraryTable, "ll", kOfPreset, "The costs of LL, with the keys below.", {.map = true}};
const NestedKey kLl128{kLibraryTable, "ll128", kOfPreset, "Those of LL128.", {.map = true}};
const NestedKey kSimple{kLibraryTable, "simple", kOfPreset, "Those of Simple.", {.map = true}};

const NestedKey kNvls{kLibraryTable,
                      "nvls",
                      kOfPreset,
                      "The costs of [NVLS](in-switch.md#nvls). With `none`, `auto` does not use "
                      "it, as with `NCCL_NVLS_ENABLE=0`.",
                      {.words = "none", .map = true}};

const KeyTable kNvlsTable{"nvls", {"software.nvls"}};
const TimeKey kNvlsLaunch{kNvlsTable, "launch", kOfPreset, kLongestCost,
                          "The time to launch it, and for its three steps."};
const WholeKey kNvlsBlocks{kNvlsTable, "blocks", kOfPreset, {1, 1024}, "Its thread blocks."};
const NumberKey kNvlsEfficiency{
    kNvlsTable,
    "efficiency",
    kOfPreset,
    {0.01, 1},
    "The share of a link's usable rate that is left for data, beside the requests for sums."};

const KeyTable kProtocolTable{"protocol", {"software.ll", "software.ll128", "software.simple"}};
const TimeKey kLaunch{kProtocolTable, "launch", kOfPreset, kLongestCost,
                      "From the start of a collective or a send to its first step."};
const TimeKey kStep{
    kProtocolTable, "step", kOfPreset, kLongestCost,
    "What each step takes to see its data and to signal its own, whatever their size."};
const RateKey kBlockRate{kProtocolTable, "block_rate", kOfPreset,
                         "The rate at which one thread block copies."};
const NumberKey kEfficiency{kProtocolTable,
                            "efficiency",
                            kOfPreset,
                            {0.01, 1},
                            "The share of a message that is data, and not flags."};
const TimeKey kProxyLatency{
    kProtocolTable, "proxy_latency", kOfPreset, kLongestCost,
    "What a message through the proxies takes more, at both ends together."};
const RateKey kProxyRate{kProtocolTable,
                         "proxy_rate",
                         kOfPreset,
                         "The rate at which the proxy checks a message's flags, where it has to.",
                         {.words = "none"}};

ProtocolCosts costs_in(Section& section, const ProtocolCosts& usual) {
  ProtocolCosts costs{.launch = section.read(kLaunch, usual.launch),
                      .step = section.read(kStep, usual.step),
                      .proxy_latency = section.read(kProxyLatency, usual.proxy_latency),
                      .block_rate = section.read(kBlockRate, usual.block_rate),
                      .efficiency = section.read(kEfficiency, usual.efficiency)};
  if (section.has(kProxyRate) ? section.peek(kProxyRate) != "none" : usual.proxy_rate.has_value()) {
    costs.proxy_rate = section.read(kProxyRate, usual.proxy_rate);
  } else {
    section.record(kProxyRate, "none");
  }
  return costs;
}

std::optional<NvlsCosts> nvls_in(Section& parent, const std::optional<NvlsCosts>& usual) {
  if (parent.has(kNvls) ? parent.peek(kNvls) == "none" : !usual) {
    parent.record(kNvls, "none");
    return std::nullopt;
  }
  Section& section = parent.section(kNvls);
  const auto or_required = [&](auto NvlsCosts::* cost) {
    return usual ? std::optional((*usual).*cost) : std::nullopt;
  };
  return NvlsCosts{section.read(kNvlsLaunch, or_required(&NvlsCosts::launch)),
                   section.read(kNvlsBlocks, or_required(&NvlsCosts::blocks)),
                   section.read(kNvlsEfficiency, or_required(&NvlsCosts::efficiency))};
}

std::vector<Protocol> allowed_in(Section& section) {
  const bool is_list = section.has(kProtocol) && section.raw(kProtocol)->kind == Node::Kind::list;
  const std::vector<std::string> names = is_list ? section.choices(kProtocol, kProtocol.options())
                                                 : std::vector{section.read(kProtocol)};
  if (names.empty()) section.refuse(kProtocol, "should name a protocol");
  std::vector<Protocol> allowed;
  std::ranges::copy_if(kProtocols, std::back_inserter(allowed), [&](Protocol protocol) {
    return std::ranges::count(names, "auto") + std::ranges::count(names, name_of(protocol)) != 0;
  });
  return allowed;
}

Software software_in(Section& section, const Software& usual) {
  Software software{.name = "nccl",
                    .gpu = static_cast<Gpu>(section.read_index(kGpu, static_cast<int>(usual.gpu))),
                    .blocks = section.read(kBlocks, usual.blocks),
                    .reduce_rate = section.read(kReduceRate, usual.reduce_rate),
                    .proxy_time = section.read(kProxyTime, usual.proxy_time),
                    .peer_time = section.read(kPeerTime, usual.peer_time),
                    .is_all_peer_to_peer = section.read(kPeerToPeer) == "all"};
  software.allowed = allowed_in(section);
  for (const Protocol protocol : kProtocols) {
    software.protocols[static_cast<int>(protocol)] =
        costs_in(section.section(name_of(protocol)), usual.costs(protocol));
  }
  software.nvls = nvls_in(section, usual.nvls);
  return software;
}

Catalogue<Software> libraries() { return {"software.yaml", software_in}; }
std::vector<std::string> library_names() { return libraries().names(); }

}  // namespace

std::vector<std::string> software_names() {
  std::vector<std::string> names = library_names();
  names.insert(names.begin(), "ideal");
  return names;
}

std::optional<Software> read_software(Section& parent, const std::string& key) {
  if (!parent.has(key)) return std::nullopt;
  if (!parent.is_map(key) && parent.choice(key, kRequired, software_names()) == "ideal")
    return std::nullopt;
  return libraries().read(parent, key, libraries().preset(*kLibrary.description().usual_text));
}

}  // namespace weft
