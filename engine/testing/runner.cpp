#include <algorithm>
#include <chrono>

#include <fmt/core.h>

#include "engine/scene/resources.hpp"
#include "engine/testing/checks.hpp"
#include "engine/testing/reference.hpp"
#include "engine/testing/sweep.hpp"

namespace kiln {
namespace test_suite {
namespace {

void append(Diagnostics& list, const Diagnostics& more) {
  for (const Diagnostic& diagnostic : more) {
    if (std::ranges::count(list, diagnostic) == 0) list.push_back(diagnostic);
  }
}

std::string driver_of(const gpu::Vulkan& vk) {
  VkPhysicalDeviceDriverProperties driver{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES};
  VkPhysicalDeviceProperties2 properties{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                         .pNext = &driver};
  vk.GetPhysicalDeviceProperties2(vk.physical_device, &properties);
  return fmt::format("{}, {}", vk.properties.deviceName, driver.driverInfo);
}

/// The runner's device, which is opened when it is first needed.
class Bench {
 public:
  explicit Bench(const TestOptions& options) : options_(options) {}

  Result<const app::Device*> device(Diagnostics& warnings) {
    if (device_) return &device_->device();
    auto opened = app::CheckedDevice::open(
        {.device = options_.device, .validate = options_.validation != TestValidation::off});
    if (!opened && options_.validation == TestValidation::if_installed) {
      const std::string cause = opened.error().front().message;
      opened = app::CheckedDevice::open({.device = options_.device});
      if (opened)
        warnings.push_back({Severity::warning, "test-unvalidated", "tests run without validation: " + cause});
    }
    KILN_TRY(device_, std::move(opened));
    return &device_->device();
  }

  Result<void> check() { return device_ ? device_->check() : Result<void>(); }
  void drop_device() { device_.reset(); }

 private:
  const TestOptions& options_;
  std::unique_ptr<app::CheckedDevice> device_;
};

/// One test, through each of its settings.
class Trial {
 public:
  Trial(const TestOptions& options, Bench& bench, TestResult& result)
      : options_(options), bench_(bench), result_(result) {}

  Result<void> run() {
    if (!test_.faults.empty()) return tl::unexpected(test_.faults);
    // Before anything else, so that a test which expects an error cannot pass on a mistyped name.
    if (const auto found = scene::find_input(test_.input); !found)
      return tl::unexpected(Diagnostics{test_.failure(
          found.error()[0].code,
          fmt::format("cannot test '{}': {}", found.error()[0].file, found.error()[0].message))});
    KILN_TRY(const std::vector<Setting> settings, settings_of(test_, options_.compile));
    is_sweep_ = settings.size() > 1;
    for (const Setting& setting : settings) {
      if (const Result<void> ran = run_with(setting); !ran) append(found_, ran.error());
      if (const Result<void> valid = bench_.check(); !valid) append(found_, valid.error());
      for (Diagnostic& diagnostic : found_) {
        if (is_sweep_ && diagnostic.severity == Severity::error)
          diagnostic.message += fmt::format(" (with {})", setting.label);
      }
      append(result_.diagnostics, std::exchange(found_, {}));
      if (std::ranges::count(result_.diagnostics, Severity::error, &Diagnostic::severity) >= most_failures)
        break;
    }
    if (comparisons_ == 0 || shows_failure_) return {};
    result_.diagnostics.push_back(
        {Severity::note, "test-compared",
         fmt::format("{} compared: at most {:.2f}% outliers, and {:.4f} perceptually",
                     comparisons_ == 1 ? "1 picture" : fmt::format("{} pictures", comparisons_),
                     100 * worst_outliers_, worst_perceptual_)});
    return {};
  }

 private:
  /// A sweep stops here, since a fault tends to be in every run.
  static constexpr int most_failures = 20;

  Result<void> run_with(const Setting& setting) {
    if (test_.shader && (test_.error || !test_.facts.empty())) {
      Result<Shader> shader = compile(test_.input, setting.compile).shader;
      if (test_.error) return expect_error(shader ? Diagnostics{} : shader.error());
      if (!shader) return errors_of(shader);
      append(found_, check_facts(test_, shader->reflection));
      if (!test_.checks_drawing()) return {};
    }
    KILN_TRY(const app::Device* device, bench_.device(result_.diagnostics));
    result_.driver = driver_of(device->vk());
    if (test_.error) {
      const Result<app::Take> take = draw(*device, setting, false);
      return expect_error(take ? Diagnostics{} : take.error());
    }
    // Floats change how a picture blends and feeds back, so the other checks get a run of their own.
    if (test_.finite) {
      KILN_TRY(app::Take take, draw(*device, setting, true));
      append(found_, check_finite(test_, take));
      if (test_.reference.empty() && test_.regions.empty() && test_.buffers.empty() && !is_sweep_) return {};
    }
    KILN_TRY(app::Take take, draw(*device, setting, false));
    append(found_, check_regions(test_, take));
    append(found_, check_buffers(test_, take));
    return check_picture(take, setting);
  }

  Result<void> expect_error(const Diagnostics& errors) {
    append(found_, check_error(test_, errors));
    return {};
  }

  void adjust(scene::Description& scene, const Setting& setting) const {
    scene.ignores_saved_variants = test_.sweeps_variants;
    for (scene::PassSpec& pass : scene.passes) {
      std::erase_if(pass.defines, [&](const Define& define) {
        const auto may_lack_it = [&](const scene::ShaderSpec& shader) {
          const VariantAxis* axis = scene::find_named(shader.build.axes, define.name);
          return axis != nullptr && !axis->default_value;
        };
        return scene::find_named(setting.variant, define.name) != nullptr ||
               (test_.sweeps_variants && std::ranges::any_of(pass.shaders, may_lack_it));
      });
      if (test_.shader) pass.shaders.back().build.compiler = setting.compile.compiler;
      if (test_.threads) pass.threads = test_.threads;
    }
    // Here only so that the scene says which of them fit no member.
    for (const scene::Parameter& parameter : test_.parameters)
      scene.parameters.push_back({parameter.name, test_mark + parameter.line, parameter.value});
    // With this, a lone compute shader need not draw.
    if (scene::find_named(scene.images, scene::picture_name) == nullptr)
      scene.images.push_back({.name = std::string(scene::picture_name), .format = "rgba8"});
  }

  /// Added to the line of a test's parameter. No file has so many lines.
  static constexpr std::uint32_t test_mark = 1U << 30;

  void hear(const Diagnostic& diagnostic) {
    if (diagnostic.code.starts_with("scene-") && diagnostic.line > test_mark)
      return append(found_,
                    {test_.failure(diagnostic.code, diagnostic.message, diagnostic.line - test_mark)});
    if (diagnostic.code != "scene-no-picture") append(found_, {diagnostic});
  }

  Result<app::Take> draw(const app::Device& device, const Setting& setting, bool precise) {
    const auto [x, y] = test_.mouse.value_or(std::array<double, 2>{});
    const app::TakeDesc desc{
        .app = {.input = test_.input,
                .width = static_cast<std::uint32_t>(test_.size[0]),
                .height = static_cast<std::uint32_t>(test_.size[1]),
                .compile = setting.compile,
                .log = [this](const Diagnostic& diagnostic) { hear(diagnostic); }},
        .clock = test_.clock,
        .pointer = {static_cast<float>(x), static_cast<float>(y), test_.mouse.has_value()},
        .keys = test_.keys,
        .precise = precise,
        .adjust = [&](scene::Description& scene) { adjust(scene, setting); }};
    KILN_TRY(app::Take take, app::Take::open(device, desc));
    Runtime& runtime = take.session().runtime();
    for (const Pipeline pipeline : runtime.pipelines()) {
      for (const scene::Parameter& parameter : test_.parameters)
        runtime.parameters(pipeline).set(parameter.name, parameter.value);
    }
    KILN_CHECK(take.draw_rest());
    return take;
  }

  Result<void> check_picture(app::Take& take, const Setting& setting) {
    if (take.session().scene().resources().picture() == nullptr) {
      const bool wanted = !test_.reference.empty() ||
                          std::ranges::count(test_.regions, scene::picture_name, &RegionCheck::image) != 0;
      if (wanted) found_.push_back(test_.failure("scene-no-picture", "nothing draws the picture"));
      return {};
    }
    if (test_.reference.empty() && !is_sweep_ && !options_.keep_pictures) return {};
    KILN_TRY(Picture actual, take.offscreen().read());
    if (!expected_ && !test_.reference.empty()) {
      std::error_code absent;
      const bool writes = test_.writes_reference || !std::filesystem::exists(test_.reference, absent);
      const Result<void> loaded = options_.update && writes ? update_reference(actual) : load_reference();
      if (!loaded) append(found_, loaded.error());
    }
    if (expected_) {
      compare(std::move(actual));
      return {};
    }
    expected_ = actual;
    expected_source_ = fmt::format("the one with {}", setting.label);
    shows_failure_ = !test_.reference.empty();
    result_.actual = std::move(actual);
    return {};
  }

  Result<void> load_reference() {
    Result<Reference> reference = read_reference(test_.reference);
    if (!reference && reference.error()[0].code == "file-missing") {
      return tl::unexpected(Diagnostics{test_.failure(
          "test-reference-missing", fmt::format("there is no reference '{}': `kiln test --update` writes it",
                                                test_.reference.string()))});
    }
    if (!reference) return errors_of(reference);
    expected_ = std::move(reference->picture);
    expected_source_ = fmt::format("'{}'", test_.reference.string());
    if (!reference->driver.empty() && reference->driver != result_.driver)
      expected_source_ += fmt::format(", which {} drew", reference->driver);
    return {};
  }

  Result<void> update_reference(const Picture& actual) {
    const Result<Reference> old = read_reference(test_.reference);
    if (!old || old->picture != actual || old->driver.empty()) {
      KILN_CHECK(write_reference(test_.reference, {actual, result_.driver}));
      found_.push_back({Severity::note, "test-updated", "written, as drawn by " + result_.driver,
                        test_.reference.string()});
    }
    return load_reference();
  }

  void compare(Picture actual) {
    const Tolerance& allowed = test_.tolerance;
    PictureComparison measured = compare_pictures(*expected_, actual, allowed);
    ++comparisons_;
    worst_outliers_ = std::max(worst_outliers_, measured.outliers);
    worst_perceptual_ = std::max(worst_perceptual_, measured.perceptual);
    if (!measured.matches) {
      const std::string how =
          measured.difference.pixels.empty()
              ? fmt::format("it is {}x{}, not {}x{}", actual.width, actual.height, expected_->width,
                            expected_->height)
              : fmt::format(
                    "{:.2f}% of the pixels are off by more than {} ({:.2f}% may be), and the perceptual "
                    "difference is {:.4f} ({} is allowed)",
                    100 * measured.outliers, allowed.pixel, 100 * allowed.outliers, measured.perceptual,
                    allowed.perceptual);
      found_.push_back(test_.failure("test-picture",
                                     fmt::format("the picture differs from {}: {}", expected_source_, how)));
    }
    if (std::exchange(shows_failure_, shows_failure_ || !measured.matches)) return;
    result_.expected = *expected_;
    result_.actual = std::move(actual);
    result_.difference = std::move(measured.difference);
  }

  const TestOptions& options_;
  Bench& bench_;
  TestResult& result_;
  const Definition& test_ = *result_.test.definition;
  bool is_sweep_ = false;
  /// Of the setting that is being run.
  Diagnostics found_;

  /// The reference, else the first picture of a sweep.
  std::optional<Picture> expected_;
  std::string expected_source_;
  /// The result's pictures are those of a failure, and stay.
  bool shows_failure_ = false;
  int comparisons_ = 0;
  double worst_outliers_ = 0;
  double worst_perceptual_ = 0;
};

}  // namespace
}  // namespace test_suite

class TestRunner::State {
 public:
  explicit State(TestOptions given) : options(std::move(given)) {}

  TestOptions options;
  test_suite::Bench bench{options};
};

bool TestResult::passed() const { return !has_errors(diagnostics); }

TestRunner::TestRunner(TestOptions options) : state_(std::make_unique<State>(std::move(options))) {}
TestRunner::~TestRunner() = default;

TestResult TestRunner::run(const ShaderTest& test) {
  TestResult result{test};
  if (!test.definition) return {test, fail("test-none", "the test does not come from find_tests").value()};
  const auto start = std::chrono::steady_clock::now();
  if (const Result<void> ran = test_suite::Trial(state_->options, state_->bench, result).run(); !ran)
    test_suite::append(result.diagnostics, ran.error());
  if (std::ranges::count(result.diagnostics, "device-lost", &Diagnostic::code) != 0)
    state_->bench.drop_device();
  if (result.passed() && !state_->options.keep_pictures)
    result.expected = result.actual = result.difference = {};
  result.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  return result;
}

}  // namespace kiln
