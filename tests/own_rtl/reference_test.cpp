#include <gmock/gmock.h>

#include "pins/reference_device.hpp"
#include "plan/device_setup.hpp"
#include "support/in_a_folder.hpp"
#include "support/random_scenario.hpp"
#include "verilated/rtl_model.hpp"
#include "weft/base/failure.hpp"

namespace weft::test {
namespace {

using testing::HasSubstr;

/// The RTL, with the reference on the same inputs. They must agree in every bit that is specified.
class BesideReference final : public PinDevice {
 public:
  template <class Setup>
  BesideReference(const Setup& setup, RtlBuilder& builder)
      : design_(design_for(setup, Fit::roomy)),
        rtl_(builder.library(design_), "rtl", setup.seed),
        reference_(make_reference(setup, static_cast<int>(design_.parameters.at("Ports")))) {}

  bool has_pin(const std::string& name) const override { return rtl_.has_pin(name); }
  Pin pin(const std::string& name) const override { return rtl_.pin(name); }

  void tick(Cycle now) override {
    const PinBank& pins = reference_->pins();
    for (const PinSpec& spec : pins.table()) {
      if (spec.direction == Direction::in)
        std::ranges::copy(pin(spec.name).bytes(), pins[spec.name].bytes().begin());
    }
    rtl_.tick(now);
    reference_->tick(now);
    for (const PinSpec& spec : pins.table()) {
      if (now != kSetUpCycle && spec.direction == Direction::out) compare(spec.name);
    }
  }

 private:
  void compare(const std::string& name) const {
    const auto found = pin(name).bytes();
    const auto wanted = reference_->pin(name).bytes();
    const auto mask = reference_->specified()[name].bytes();
    for (std::size_t at = 0; at < found.size(); ++at) {
      if (((found[at] ^ wanted[at]) & mask[at]) != std::byte{})
        throw Failure("the reference differs on " + name);
    }
  }

  RtlDesign design_;
  RtlModel rtl_;
  std::unique_ptr<ReferenceDevice> reference_;
};

TEST(Reference, RefusesWhatTheDeviceDoesNotHave) {
  const Plan plan = plan_of(kRig + one_flow("1kB"));
  const auto ticking = [&](const char* pin, auto bundle, Header header = {}) {
    return [=, &plan] {
      const auto nic = make_reference(nic_setup_of(plan, {0, kMainNetwork}), 1);
      nic->pin("rst_ni").write(true);
      nic->pin(pin).write(bundle);
      nic->pin("rx_data_i").write(header);
      nic->tick(0);
    };
  };
  const auto refuses = [](const char* text) {
    return testing::ThrowsMessage<std::invalid_argument>(HasSubstr(text));
  };
  EXPECT_THAT(ticking("rx_i", Framing{true, true, true}, {.length = 64, .lane = 9}),
              refuses("the lane on rx_data_i is 9"));
  EXPECT_THAT(ticking("credit_i", Credit{true, 9}), refuses("the lane on credit_i is 9"));
  EXPECT_THAT(ticking("post_i", Post{.valid = true, .connection = 60'000}),
              refuses("the connection on post_i"));
  EXPECT_THAT(ticking("post_i", Post{.valid = true, .destination = 999, .bytes = 1}),
              refuses("has no route"));
}

TEST(Reference, AsksAgainForAHeaderThatTheLinkHasGarbled) {
  const Plan plan = plan_of(
      "topology: {kind: full-mesh, dimensions: [2]}\nlink: {bit_error_rate: 1e-9}\n"
      "traffic: {pattern: permutation, flow_size: 1kB}");
  const SwitchSetup setup = switch_setup_of(plan, *plan.topology.find("R0"));
  const auto router = make_reference(setup, setup.spec.ports);
  const auto pin = [&](const char* name) {
    return router->pin(name).element(setup.retrying.nth(0), setup.spec.ports);
  };
  router->pin("rst_ni").write(true);
  pin("rx_i").write(Framing{true, true, true});
  pin("rx_frame_i").write(Frame{.serial = kFirstPsn});
  pin("rx_data_i").write(Header{.length = 60'000, .lane = 15});
  router->tick(0);
  EXPECT_TRUE(pin("receipt_o").read<Receipt>().refused);
}

TEST(LongReference, MatchesTheRtlBitForBitInRandomFabrics) {
  optimise_rtl();
  RtlBuilder builder;
  double replays = 0;
  for (int seed = 1001; seed <= 1020; ++seed) {
    const std::string yaml = random_scenario(seed, Sizes::few);
    const Plan plan = plan_of(yaml);
    const Topology& topology = plan.topology;
    CosimOptions options;
    options.supply = [&](const RtlDesign& /*needed*/, const std::string& name, Seed /*seed*/) {
      const int device = *topology.find(name);
      return device < topology.hosts()
                 ? std::make_unique<BesideReference>(nic_setup_of(plan, {device, kMainNetwork}),
                                                     builder)
                 : std::make_unique<BesideReference>(switch_setup_of(plan, device), builder);
    };
    const Result result =
        run(yaml,
            {"fidelity={H0: rtl, H1: rtl, '" + topology.device(topology.hosts()).name + "': rtl}"},
            {options});
    ASSERT_EQ(result.text("/failure"), "") << yaml;
    replays += result.incidents("replay");
  }
  EXPECT_GT(replays, 0);
}

}  // namespace
}  // namespace weft::test
