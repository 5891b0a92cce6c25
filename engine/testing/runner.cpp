#include <algorithm>
#include <chrono>
#include <functional>
#include <set>

#include <fmt/core.h>

#include <kiln/utf8_path.hpp>

#include "engine/scene/mistakes.hpp"
#include "engine/testing/checks.hpp"
#include "engine/testing/pack_lookup.hpp"
#include "engine/testing/pictures.hpp"
#include "engine/testing/reference.hpp"
#include "engine/testing/sweep.hpp"
#include "shadergen/base/outputs.hpp"
#include "shadergen/platform/folders.hpp"
#include "shadergen/project/viewer_passes.hpp"

namespace kiln {
namespace test_suite {
namespace {

using Shaders = std::vector<std::shared_ptr<const Shader>>;

std::string driver_of(const gpu::Vulkan& vk) {
  VkPhysicalDeviceDriverProperties driver{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES};
  VkPhysicalDeviceProperties2 properties{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                         .pNext = &driver};
  vk.GetPhysicalDeviceProperties2(vk.physical_device, &properties);
  return fmt::format("{}, {}", vk.properties.deviceName, driver.driverInfo);
}

}  // namespace

/// What a runner's tests share: its pack, and its device, which is opened when it is first needed.
class RunnerResources {
 public:
  explicit RunnerResources(TestOptions options) : options_(std::move(options)) {}

  [[nodiscard]] const TestOptions& options() const { return options_; }

  PackLookup& pack() { return pack_; }

  Result<const app::Device*> device(Diagnostics& warnings) {
    if (device_) return &device_->device();
    auto opened = app::CheckedDevice::open(
        {.device = options_.device, .validate = options_.validation != TestValidation::off});
    if (!opened && options_.validation == TestValidation::if_installed) {
      const std::string cause = opened.error().front().message;
      opened = app::CheckedDevice::open({.device = options_.device});
      if (opened)
        warnings.push_back(
            {Severity::warning, codes::test_unvalidated, "tests run without validation: " + cause});
    }
    KILN_TRY(device_, std::move(opened));
    return &device_->device();
  }

  Result<void> check() { return device_ ? device_->check() : Result<void>(); }
  void drop_device() { device_.reset(); }

 private:
  TestOptions options_;
  std::unique_ptr<app::CheckedDevice> device_;
  PackLookup pack_{options_};
};

namespace {

/// One test, through each of its configurations.
class TestRun {
 public:
  TestRun(RunnerResources& resources, TestResult& result) : resources_(resources), result_(result) {}

  void run() {
    if (const Result<void> ran = run_all(); !ran) add_once(result_.diagnostics, ran.error());
    add_once(result_.diagnostics, pictures_.summary());
  }

  /// Call it after `run`. It leaves the file alone unless the test has passed.
  Result<void> update_reference() {
    if (!result_.passed() || test_.reference.empty() || !pictures_.expected()) return {};
    const Picture& picture = *pictures_.expected();
    const Result<Reference> old = read_reference(test_.reference);
    if (old && old->picture == picture && !old->driver.empty()) return {};
    // Tests that agree within their tolerance must not take turns to rewrite the file.
    const bool is_first = !test_.sharers || is_this_test(test_.sharers->front());
    if (old && !is_first && compare_pictures(old->picture, picture, test_.tolerance()).matches) return {};

    for (const project::ImageSpec& image : test_.manifest->scene.images) note_read(image.files);
    KILN_CHECK(OutputGuard(std::vector(files_read_.begin(), files_read_.end()))
                   .claim(test_.reference, OutputFormat::png));
    if (Result<void> accepted = test_.sharers ? check_sharers_accept(picture) : Result<void>(); !accepted) {
      if (old) result_.expected = old->picture;
      if (old) result_.difference = compare_pictures(old->picture, picture, test_.tolerance()).difference;
      return accepted;
    }
    KILN_CHECK(write_reference(test_.reference, {picture, result_.driver}));
    result_.diagnostics.push_back({Severity::note, codes::test_updated,
                                   "written, as drawn by " + result_.driver, to_utf8(test_.reference)});
    return {};
  }

 private:
  /// A sweep stops here, since a fault tends to be in every run.
  static constexpr int most_failures = 20;

  [[nodiscard]] bool is_this_test(const ShaderTest& other) const { return other.name == result_.test.name; }

  /// They are drawn here, so that it makes no difference which tests were chosen, or in what order.
  Result<void> check_sharers_accept(const Picture& picture) {
    for (const ShaderTest& sharer : *test_.sharers) {
      if (is_this_test(sharer)) continue;
      TestResult verdict{sharer};
      TestRun test_run(resources_, verdict);
      test_run.pictures_.expect(picture, fmt::format("that of '{}'", result_.test.name));
      test_run.run();
      const auto error = std::ranges::find(verdict.diagnostics, Severity::error, &Diagnostic::severity);
      if (error == verdict.diagnostics.end()) continue;
      return test_.fail(
          codes::test_reference_shared,
          fmt::format("'{}' is left as it was, since the test '{}' shares it and would fail: {}",
                      to_utf8(test_.reference), sharer.name, error->message));
    }
    return {};
  }

  Result<void> run_all() {
    if (!test_.manifest) return tl::unexpected(test_.faults);
    // First, so that a test which expects an error cannot pass on a mistyped name.
    KILN_TRY(subject_, load_subject(test_, options_));
    if (!test_.faults.empty()) return tl::unexpected(test_.faults);
    add_once(result_.diagnostics, subject_.warnings);
    // What does not compile is in no pack, so an expected error is one of the source.
    if (options_.pack && !test_.error) KILN_CHECK(resources_.pack().locate(test_, subject_));
    KILN_TRY(const std::vector<Configuration> configurations, configurations_of(test_, subject_));
    KILN_CHECK(check_variant_names(test_, subject_, options_));

    is_sweep_ = configurations.size() > 1;
    for (const Configuration& configuration : configurations) {
      if (const Result<void> ran = run_with(configuration); !ran) add_once(found_, ran.error());
      if (const Result<void> valid = resources_.check(); !valid) add_once(found_, valid.error());
      for (Diagnostic& diagnostic : found_) {
        if (is_sweep_ && diagnostic.severity == Severity::error)
          diagnostic.message += fmt::format(" (with {})", configuration.label);
      }
      add_once(result_.diagnostics, std::exchange(found_, {}));
      if (std::ranges::count(result_.diagnostics, Severity::error, &Diagnostic::severity) >= most_failures)
        break;
    }
    return result_.passed() && !test_.error ? check_parameters_were_used() : Result<void>();
  }

  Result<void> run_with(const Configuration& configuration) {
    Result<Shaders> shaders = build_shaders(configuration);
    if (test_.error) {
      const bool draws = shaders && !test_.shader;
      Result<void> ran = shaders ? Result<void>() : errors_of(shaders);
      if (draws) {
        KILN_TRY(const app::Device* device, open_device());
        ran =
            describe_scene(configuration, *shaders, *device).and_then([&](const project::Description& scene) {
              return draw(*device, scene).map([](const app::OfflineRun&) {});
            });
      }
      add_once(found_, check_error(test_, ran ? Diagnostics{} : ran.error()));
      return {};
    }
    if (!shaders) return errors_of(shaders);
    if (!test_.reflection.empty() && shaders->back())
      add_once(found_, check_reflection(test_, shaders->back()->reflection));
    if (!test_.draws()) return {};
    KILN_TRY(const app::Device* device, open_device());
    KILN_TRY(project::Description scene, describe_scene(configuration, *shaders, *device));
    KILN_TRY(app::OfflineRun run, draw(*device, scene));
    note_use(run.scene());
    add_once(found_, check_regions(test_, run));
    add_once(found_, check_buffers(test_, run));
    const Diagnostics not_finite = test_.finite ? check_finite(test_, run) : Diagnostics();
    add_once(found_, not_finite);
    KILN_CHECK(watch(*device, std::move(scene), test_.finite && not_finite.empty()));
    if (has_code(found_, codes::test_finite)) note_nan_origins(*device, configuration);
    return check_picture(run, configuration);
  }

  Result<const app::Device*> open_device() {
    KILN_TRY(const app::Device* device, resources_.device(result_.diagnostics));
    result_.driver = driver_of(device->vk());
    return device;
  }

  /// One for each stage. Null for a pass's file that is absent, which the scene reports with its line.
  Result<Shaders> build_shaders(const Configuration& configuration) {
    Shaders shaders;
    Diagnostics errors;
    for (const StageUnderTest& stage : subject_.stages) {
      std::shared_ptr<const Shader>& shader = shaders.emplace_back();
      if (!stage.packed && !platform::is_present(stage.source.file)) continue;
      Compilation built = build_stage(test_, subject_, stage, configuration, options_);
      note_read(built.dependencies);
      if (built.shader) {
        shader = std::make_shared<const Shader>(std::move(*built.shader));
      } else {
        add_once(errors, built.shader.error());
      }
    }
    if (!errors.empty()) return tl::unexpected(std::move(errors));
    return shaders;
  }

  Result<project::Description> describe_scene(const Configuration& configuration, const Shaders& shaders,
                                              const app::Device& device) const {
    KILN_TRY(project::Description scene,
             subject_.description.lone ? lone_scene(test_, subject_, shaders[0]->reflection, options_.compile)
                                       : subject_.description);
    for (std::size_t at = 0; at < shaders.size(); ++at) {
      const StageUnderTest& stage = subject_.stages[at];
      scene.passes[stage.pass].shaders[stage.position].built = shaders[at];
      if (!shaders[at]) continue;
      // A bake knows no device, so only now can a shader be refused for what this one lacks.
      auto usable = finish_for_device(shaders[at]->words, shaders[at]->reflection, device.target());
      if (usable) continue;
      // Compiled for the device, the source is refused at a line.
      Configuration for_device = configuration;
      for_device.settings.target = device.target();
      for_device.settings.target.spirv = shaders[at]->reflection.spirv;
      if (Compilation again = build_stage(test_, subject_, stage, for_device, options_); !again.shader)
        return errors_of(again.shader);
      blame(usable.error(), to_utf8(stage.source.file));
      return errors_of(usable);
    }
    KILN_CHECK(add_viewer_passes(configuration, scene));
    for (const project::ParameterSpec& parameter : test_.parameters) {
      for (project::PassSpec& pass : scene.passes) project::erase_named(pass.parameters, parameter.name);
      project::erase_named(scene.parameters, parameter.name);
      scene.parameters.push_back(
          {parameter.name, parameter.line, parameter.value, false, to_utf8(test_.file)});
    }
    return scene;
  }

  /// Each is built as the stage that it comes from is, with its own defines added.
  Result<void> add_viewer_passes(const Configuration& configuration, project::Description& scene) const {
    project::add_viewer_passes(scene, options_.compile, [](const std::filesystem::path&) {});
    for (project::PassSpec& pass : scene.passes) {
      if (pass.shaders.empty() || pass.shaders.back().built) continue;
      project::ShaderSpec& shader = pass.shaders.back();
      const auto origin = std::ranges::find(subject_.stages, shader.file,
                                            [](const StageUnderTest& one) { return one.source.file; });
      // The scene reports a file that is absent.
      if (origin == subject_.stages.end() || !platform::is_present(shader.file)) continue;
      StageUnderTest stage{origin->pass, origin->position, origin->source, pass.defines};
      define_over(stage.defines, origin->defines);
      if (pass.mesh.name.empty()) project::remove_model_defines(stage.defines);
      if (origin->packed) {
        KILN_TRY(stage.packed, resources_.pack().pass_of(test_, *origin->packed, pass.name));
      }
      KILN_TRY(Shader built, build_stage(test_, subject_, stage, configuration, options_).shader);
      shader.built = std::make_shared<const Shader>(std::move(built));
    }
    return {};
  }

  Result<app::OfflineRun> open(const app::Device& device, const project::Description& scene) {
    const auto [x, y] = test_.mouse.value_or(std::array<double, 2>{});
    const auto hear = [this](const Diagnostic& diagnostic) {
      if (diagnostic.code != codes::scene_no_picture) add_once(found_, {diagnostic});
    };
    const app::OfflineRunDesc desc{
        .app = {.input = scene.file,
                .width = static_cast<std::uint32_t>(test_.size[0]),
                .height = static_cast<std::uint32_t>(test_.size[1]),
                .compile = {.include_dirs = options_.compile.include_dirs,
                            .defines = options_.compile.defines},
                .log = hear},
        .clock = {.time = test_.time, .frames = test_.frames, .frames_per_second = test_.frames_per_second},
        .pointer = {static_cast<float>(x), static_cast<float>(y), test_.mouse.has_value()},
        .keys = test_.keys,
        .project = std::make_shared<const project::Project>(project::Project{scene, subject_.saved})};
    return app::OfflineRun::open(device, desc);
  }

  Result<app::OfflineRun> draw(const app::Device& device, const project::Description& scene) {
    KILN_TRY(app::OfflineRun run, open(device, scene));
    KILN_CHECK(run.draw_rest());
    return run;
  }

  Result<void> watch(const app::Device& device, project::Description scene, bool texels) {
    const auto draw_again = [&](const project::Description& instrumented) {
      return draw(device, instrumented);
    };
    KILN_TRY(const Diagnostics failures,
             check_instrumented(test_, std::move(scene), device, texels, draw_again));
    found_.insert(found_.begin(), failures.begin(), failures.end());
    return {};
  }

  /// The test has failed already, so nothing is lost if this cannot be done, as for a pack without its
  /// sources.
  void note_nan_origins(const app::Device& device, Configuration configuration) {
    configuration.keeps_lines = true;
    const Result<Diagnostics> notes = build_shaders(configuration).and_then([&](const Shaders& shaders) {
      return describe_scene(configuration, shaders, device).and_then([&](const project::Description& scene) {
        return find_nan_origins(test_, scene, device,
                                std::bind_front(&TestRun::open, this, std::cref(device)));
      });
    });
    if (notes) add_once(found_, *notes);
  }

  void note_read(std::span<const std::filesystem::path> files) {
    files_read_.insert(files.begin(), files.end());
  }

  void note_use(const scene::Scene& drawn) {
    note_read(drawn.files());
    add_once(found_, note_saved_values(subject_, drawn.passes()));
    for (const scene::Pass& pass : drawn.passes()) {
      for (const project::ParameterSpec& parameter : test_.parameters) {
        if (scene::has_member(*pass.plan, parameter.name)) used_parameters_.insert(parameter.name);
      }
    }
  }

  /// A scene allows a parameter that another variant has. A test must run that variant.
  [[nodiscard]] Result<void> check_parameters_were_used() const {
    for (const project::ParameterSpec& parameter : test_.parameters) {
      if (used_parameters_.contains(parameter.name)) continue;
      return test_.fail(
          codes::scene_unused_name,
          fmt::format("no shader that the test draws with has a member named '{}'", parameter.name),
          parameter.line);
    }
    return {};
  }

  Result<void> check_picture(app::OfflineRun& run, const Configuration& configuration) {
    if (run.scene().resources().picture() == nullptr)
      return test_.checks_picture() ? test_.fail(codes::scene_no_picture, "nothing draws the picture")
                                    : Result<void>();
    if (!test_.checks_picture() && !is_sweep_ && !options_.keep_pictures) return {};
    KILN_TRY(Picture actual, run.offscreen().read());
    if (!pictures_.expected() && !test_.reference.empty() && !options_.update) {
      if (const Result<void> loaded = pictures_.expect_reference(); !loaded) add_once(found_, loaded.error());
    }
    return pictures_.judge(std::move(actual), configuration.label, has_errors(found_));
  }

  RunnerResources& resources_;
  const TestOptions& options_ = resources_.options();
  TestResult& result_;
  const FoundTest& test_ = *result_.test.definition;
  TestSubject subject_;
  PictureJudge pictures_{result_};
  bool is_sweep_ = false;
  /// Of the configuration that is being run.
  Diagnostics found_;
  std::set<std::filesystem::path> files_read_;
  std::set<std::string> used_parameters_;
};

}  // namespace
}  // namespace test_suite

class TestRunner::State : public test_suite::RunnerResources {
  using RunnerResources::RunnerResources;
};

bool TestResult::passed() const { return !has_errors(diagnostics); }

TestRunner::TestRunner(TestOptions options) : state_(std::make_unique<State>(std::move(options))) {}
TestRunner::~TestRunner() = default;

TestResult TestRunner::run(const ShaderTest& test) {
  TestResult result{test};
  if (!test.definition)
    return {test, fail(codes::test_none, "the test does not come from find_tests").value()};
  const auto start = std::chrono::steady_clock::now();
  test_suite::TestRun test_run(*state_, result);
  test_run.run();
  if (test.definition->manifest) test_suite::keep_failure_pictures(result);
  if (state_->options().update) {
    if (const Result<void> updated = test_run.update_reference(); !updated)
      add_once(result.diagnostics, updated.error());
  }
  if (has_code(result.diagnostics, codes::device_lost)) state_->drop_device();
  if (result.passed() && !state_->options().keep_pictures)
    result.expected = result.actual = result.difference = {};
  result.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  return result;
}

}  // namespace kiln
