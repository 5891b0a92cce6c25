#include "engine/scene/reruns.hpp"

#include <algorithm>

namespace kiln::scene {
namespace {

/// The resources that the pass reads, and that may hold something else by the time of a rerun.
ResourceNames changing_inputs(const Description& scene, std::span<const Pass> passes, const Pass& pass) {
  ResourceNames changing = written_by(passes);
  for (const ImageSpec& image : scene.images) {
    if (image.is_keyboard || !image.history_of.empty()) changing.insert(image.name);
  }
  ResourceNames inputs{pass.spec->depth.name};
  for (const Slot& slot : pass.plan->slots) {
    if (slot.binding.writable && !slot.binding.readable) continue;
    for (const Descriptor& descriptor : slot.descriptors) inputs.insert(descriptor.resource);
  }
  std::erase_if(inputs, [&](const std::string& name) { return !changing.contains(name); });
  return inputs;
}

bool has_one_writer(const std::string& image, std::span<const Pass> passes) {
  return std::ranges::count_if(passes, [&](const Pass& pass) {
           return pass.plan && std::ranges::count(pass.plan->written_images, image) != 0;
         }) == 1;
}

}  // namespace

void Reruns::keep_start(const FrameContext& frame, std::span<const Pass> passes, const Pass& pass) {
  Start& start = starts_[pass.spec->name];
  start.builtins = frame.builtins;
  start.names = changing_inputs(frame.loaded.description, passes, pass);
  if (!start.inputs.keep(frame.recording, frame.resources, start.names)) start.inputs.forget(frame.recording);
}

Result<void> Reruns::rerun(const FrameContext& frame, std::span<const Pass> passes, Pass& pass,
                           bool leave_images) {
  // A pass that an edit has just stopped from running in each frame has no start yet.
  if (!starts_.contains(pass.spec->name)) keep_start(frame, passes, pass);
  Start& start = starts_.at(pass.spec->name);

  ResourceNames touched = written_by({&pass, 1});
  touched.insert(start.names.begin(), start.names.end());
  std::map<Image*, std::int64_t> last_writes;
  for (const std::string& name : pass.plan->written_images) {
    Image& image = frame.resources.image(name);
    last_writes[&image] = image.written();
    if (leave_images && has_one_writer(name, passes)) touched.erase(name);
  }
  KILN_CHECK(present_.keep(frame.recording, frame.resources, touched));

  start.inputs.restore(frame.recording, frame.resources);
  Result<void> recorded =
      record_pass({frame.recording, frame.loaded, frame.resources, frame.descriptors, start.builtins}, pass);
  // Otherwise a later pass would take the image for one of this frame, and draw over it without clearing.
  for (const auto& [image, last_write] : last_writes) image->note_write(last_write, pass.plan->upside_down);
  present_.restore(frame.recording, frame.resources);
  return recorded;
}

void Reruns::keep_only(const Recording& recording, std::span<const Pass> passes) {
  for (auto start = starts_.begin(); start != starts_.end();) {
    const bool is_needed = std::ranges::any_of(passes, [&](const Pass& pass) {
      return pass.spec->name == start->first && pass.spec->schedule != Schedule::always;
    });
    if (!is_needed) start->second.inputs.forget(recording);
    start = is_needed ? std::next(start) : starts_.erase(start);
  }
}

}  // namespace kiln::scene
