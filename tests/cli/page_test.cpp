#include <boost/algorithm/string/replace.hpp>

#include "support/in_a_folder.hpp"
#include "support/optional_tool.hpp"

namespace weft::test {
namespace {

using testing::HasSubstr;
using testing::Not;

/// Before the page's own scripts: notes errors. After them: uses each menu, and says what is drawn.
constexpr const char* kProbe = R"(<script>
const errors = [];
let whiskers = 0;
const {rect} = CanvasRenderingContext2D.prototype;
CanvasRenderingContext2D.prototype.rect = function(...sides) {
  whiskers += sides[2] === 0;
  rect.apply(this, sides);
};
addEventListener('error', (event) => errors.push(event.message));
addEventListener('unhandledrejection', (event) => errors.push(String(event.reason)));
addEventListener('securitypolicyviolation', (event) => errors.push(event.blockedURI));
addEventListener('load', async () => {
  for (const menu of document.querySelectorAll('select')) {
    menu.selectedIndex = 1;
    menu.dispatchEvent(new Event('change'));
  }
  await null;
  const canvases = [...document.querySelectorAll('canvas')];
  const isBlank = (canvas) => !canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height).data.some(Boolean);
  const labels = canvases.map(Chart.getChart).filter(Boolean).map(({data}) => [data.labels, data.datasets.map((set) => set.label)]);
  document.documentElement.textContent = encodeURIComponent(JSON.stringify({
    errors: errors.join(), whiskers, canvases: canvases.length, blank: canvases.filter(isBlank).length,
    elements: document.querySelectorAll('main *').length, scripts: document.scripts.length,
    overflow: document.documentElement.scrollWidth - innerWidth,
    text: document.querySelector('main').innerText, labels: labels.flat(2).join('|')}));
});
</script>)";

class Page : public InAFolder {
 protected:
  void SetUp() override { WEFT_REQUIRE_TOOL(find_program("chromium"), "Chromium"); }

  /// What the page holds once Chromium has drawn it.
  Result browse(const std::string& name = "p.html") const {
    const auto probed = folder_.write(
        "probed.html",
        boost::replace_first_copy(file(name), "<main>", kProbe + std::string("<main>")));
    const std::string out =
        run_program({"chromium", "--headless", "--no-sandbox", "--disable-gpu",
                     "--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND",
                     "--window-size=1300,900",
                     "--user-data-dir=" + (folder_.path() / "profile").string(), "--dump-dom",
                     "file://" + probed.string()})
            .out;
    std::string text;
    for (std::size_t at = out.find("%7B"); out.at(at) != '<'; at += out[at] == '%' ? 3 : 1)
      text += out[at] == '%' ? static_cast<char>(std::stoi(out.substr(at + 1, 2), nullptr, 16))
                             : out[at];
    Result page{parse_json(text)};
    EXPECT_EQ(page.text("/errors"), "");
    EXPECT_THAT(page.text("/text"), Not(HasSubstr("cannot be shown")));
    EXPECT_EQ(page["blank"], 0);
    EXPECT_LE(page["overflow"], 0);
    return page;
  }
};

TEST_F(Page, ShowsARunWithItsNamesAsText) {
  const std::string yaml =
      "topology: {kind: custom, hosts: ['</script><b>', '<!--'], switches: ['<img src=x>'],\n"
      "  links: [{between: ['</script><b>', '<img src=x>']}, {between: ['<!--', '<img src=x>']}]}\n"
      "traffic: {flows: [{name: '<script>', from: '<!--', to: '</script><b>', size: 90kB}, {name: "
      "'=1+1', from: '<!--', to: '</script><b>', size: 1kB}]}";
  command("run", yaml, {"--html", "p.html", "--json", "r.json"});
  EXPECT_EQ(file("r.json"), command("run", yaml, {"--json", "-"}).out);
  const Result page = browse();
  // The topology, two of latency, two over time, goodput and slowdown.
  EXPECT_EQ(page["canvases"], 7);
  EXPECT_EQ(page["scripts"], 4);
  EXPECT_THAT(page.text("/labels"), HasSubstr("<script>|=1+1"));
  EXPECT_THAT(page.text("/text"), HasSubstr("<img src=x>-</script><b>/0"));
}

TEST_F(Page, ShowsHostsAndTheirWork) {
  command("run",
          kRig +
              "traffic: {operations: [{name: '<b>', kind: read, from: H0, to: H4, size: 9kB}],\n"
              "  unified_memory: [{name: sweep, size: 128KiB}]}",
          {"--html", "p.html"});
  EXPECT_THAT(browse().text("/text"), testing::AllOf(HasSubstr("<b>"), HasSubstr("sweep")));
}

TEST_F(Page, StaysSmallAtAThousandHosts) {
  command("run",
          "topology: {kind: fat-tree, radix: 16}\ntraffic: {pattern: permutation, flow_size: 40kB}",
          {"--html", "p.html"});
  EXPECT_LT(file("p.html").size(), 1'500'000);
  const Result page = browse();
  EXPECT_EQ(page["canvases"], 6);
  EXPECT_LT(page["elements"], 1000);
}

TEST_F(Page, PutsRunsSideBySideWithEveryOtherKindOfResult) {
  const std::string yaml =
      "topology: {kind: full-mesh, dimensions: [4]}\ntraffic: {pattern: uniform, load: 0.3, size: "
      "512B}\nmeasure: {to: 20us}\n";
  command("run", yaml, {"--json", "a.json", "--set", "watch.ports=[R0]"});
  command("run", yaml, {"--json", "b.json", "--set", "router.latency=300ns", "--set", "stop=1ns"});
  command("inspect", yaml, {"--json", "i.json"});
  command("sweep", yaml,
          {"--json", "w.json", "--vary", "traffic.load=0.2,0.4,7", "--seeds", "2", "--pareto",
           "max:accepted_load,min:p99_latency_ns"});
  command("size", yaml,
          {"--json", "z.json", "--find", "router.buffer", "--until", "load.accepted > 0.25",
           "--seeds", "1"});
  weft({"check", "odcc/1-hash-conflict", "--fidelity", "tlm", "--json", "c.json"}, folder_.path());
  folder_.write("b.json", "\xef\xbb\xbf" + file("b.json"));
  ASSERT_EQ(
      weft({"report", "a.json", "b.json", "i.json", "w.json", "z.json", "c.json"}, folder_.path())
          .err,
      "wrote report.html\n");
  const Result page = browse("report.html");
  EXPECT_GT(page["whiskers"], 0);
  const std::string text = page.text("/text");
  for (const char* part :
       {"a.json beside b.json", "router.latency\t100ns\t300ns", "mean latency (ns)",
        "The Pareto front", "refused", "router.buffer = ", " passed, 0 failed"})
    EXPECT_THAT(text, HasSubstr(part));
}

TEST_F(Page, IsNotWrittenFromWhatIsNoResult) {
  for (const auto& [text, message] :
       {std::pair{"{\n\"format\": 1,\n!", "x.json:3: this is not the JSON"},
        {"[1]", "x.json: this is not a result"},
        {R"({"format": 1, "packets": {"dropped": "x"}})", "the field packets.dropped has a value"},
        {R"({"format": 2, "packets": {}})", "its format is 2"},
        {R"({"format": 1.0, "packets": {}})", "a field of this result is missing"}}) {
    folder_.write("x.json", text);
    const ProgramResult result = weft({"report", "x.json"}, folder_.path());
    EXPECT_EQ(result.status, 2);
    EXPECT_THAT(result.err, HasSubstr(message));
    EXPECT_FALSE(exists(folder_.path() / "report.html"));
  }
}

TEST_F(Page, ShowsAStepsTimelineAndACollectivesCurve) {
  const std::string yaml =
      "topology: {kind: star, hosts: 8}\ntraffic:\n  jobs:\n"
      "  - {name: <b>, model: {layers: 4, hidden: 256}, plan: {tp: 2, pp: 2}, sequence: 64, npu: "
      "{flops: 2TFLOPS}}\n"
      "  - {collective: all-reduce, size: [1kB, 1MB]}";
  ASSERT_EQ(command("run", yaml, {"--html", "p.html"}).status, 0);
  const Result page = browse();
  for (const char* label : {"rank 0: forward", "rank 4: backward", "rank 4: dp", "exposed pp"})
    EXPECT_THAT(page.text("/labels"), HasSubstr(label));
  for (const char* text : {"<b>: training", "Bus bandwidth", "busbw (GB/s)"})
    EXPECT_THAT(page.text("/text"), HasSubstr(text));
}

}  // namespace
}  // namespace weft::test
