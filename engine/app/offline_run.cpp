#include "engine/app/offline_run.hpp"

#include <algorithm>
#include <cmath>

#include "shadergen/base/try.hpp"
#include "shadergen/project/discovery.hpp"
#include "shadergen/project/toy_scene.hpp"

namespace kiln::app {
namespace {

Result<void> check_scene(const scene::Scene& scene) {
  if (Diagnostics errors = scene.errors(); !errors.empty()) return tl::unexpected(std::move(errors));
  return {};
}

void widen_picture(project::Description& scene) {
  scene.precise = true;
  project::ImageSpec* picture = find_named(scene.images, project::picture_name);
  if (picture != nullptr && picture->line == 0) picture->format = "rgba32f";
}

}  // namespace

Result<OfflineRun> OfflineRun::open(const Device& device, OfflineRunDesc desc) {
  const auto offline = [&](RuntimeDesc& runtime) {
    runtime.watch_files = false;
    runtime.instant_numbers = desc.for_probing;
    // Any error ends the run, so errors are returned and not logged.
    runtime.log = [log = desc.app.log](const Diagnostic& diagnostic) {
      if (log && diagnostic.severity != Severity::error) log(diagnostic);
    };
  };
  const auto adjust = [precise = desc.precise, more = desc.adjust](project::Description& scene) {
    if (more) more(scene);
    if (precise) widen_picture(scene);
  };
  KILN_TRY(std::unique_ptr<Session> session,
           Session::open(device, desc.app, offline, {.adjust = adjust, .project = desc.project}));
  session->runtime().wait();
  if (Result<void> sound = check_scene(session->scene()); !sound) {
    // A shader may have declared the picture as an rgba8 storage image, which a float picture cannot be.
    if (!desc.precise || !has_code(sound.error(), codes::scene_binding)) return errors_of(sound);
    desc.precise = false;
    return open(device, std::move(desc));
  }
  KILN_TRY(std::unique_ptr<Frames> frames, Frames::create(device, 2));
  return OfflineRun(std::move(desc), std::move(session), std::move(frames));
}

Result<void> OfflineRun::draw_next() {
  do {
    const std::uint64_t frame = drawn_++;
    KILN_CHECK(draw(
        frame, desc_.for_probing && drawn_ == all_frames() ? scene::Replay::prepare : scene::Replay::none));
    if (desc_.clock.progress) desc_.clock.progress(drawn_, all_frames());
  } while (drawn_ <= desc_.clock.warm_up);
  return {};
}

Result<void> OfflineRun::draw_again() { return draw(drawn_ - 1, scene::Replay::exactly); }

Result<void> OfflineRun::draw(std::uint64_t frame, scene::Replay replay) {
  scene::FrameInput input{
      .size = {desc_.app.width, desc_.app.height},
      .time = desc_.clock.time + static_cast<double>(frame) / desc_.clock.frames_per_second,
      .time_delta = 1 / desc_.clock.frames_per_second,
      .pointer = desc_.pointer,
      .keys = desc_.keys,
      .replay = replay,
      .only_prepares = replay == scene::Replay::prepare};
  input.date[3] = static_cast<float>(input.time);
  KILN_CHECK(offscreen_.draw(input));
  return check_scene(session_->scene());
}

Result<void> OfflineRun::draw_rest() {
  while (drawn_ < all_frames()) KILN_CHECK(draw_next());
  // Otherwise a device that these frames lose would be blamed on its next user.
  return offscreen_.finish();
}

Result<void> with_offline_run(const OfflineRunDesc& desc,
                              const std::function<Result<void>(OfflineRun&)>& use) {
  if (desc.app.width == 0 || desc.app.height == 0)
    return fail(codes::picture_size, "a picture needs at least one pixel");
  const RenderOptions& clock = desc.clock;
  if (clock.frames == 0 || !std::isfinite(clock.time) || !std::isnormal(clock.frames_per_second) ||
      clock.frames_per_second < 0) {
    return fail(codes::render_options,
                "rendering needs at least one frame, a finite time, and a frame rate above 0");
  }
  // First, so that a mistyped name is not hidden by a missing device.
  KILN_CHECK(project::find_input(desc.app.input));
  KILN_TRY(const auto device, CheckedDevice::open(desc.app));
  OfflineRunDesc lenient = desc;
  lenient.adjust = [more = desc.adjust](project::Description& scene) {
    // An export never holds its textures.
    scene.expects_stand_ins = project::is_toy_export(scene.file);
    if (more) more(scene);
  };
  Result<void> used = OfflineRun::open(device->device(), std::move(lenient)).and_then([&](OfflineRun&& run) {
    return use(run);
  });
  Result<void> closed = device->close();
  if (used) return closed;
  // After a lost device, the validation layer only complains of the work that never finished.
  Diagnostics& errors = used.error();
  if (!closed && !has_code(errors, codes::device_lost))
    errors.insert(errors.end(), closed.error().begin(), closed.error().end());
  return used;
}

}  // namespace kiln::app
