#include "engine/scene/rewind.hpp"

namespace kiln::scene {

Result<void> Rewind::keep(const Recording& recording, Resources& resources, std::span<const Pass> passes,
                          std::uint32_t frames_drawn) {
  ResourceNames changing = written_by(passes);
  for (const auto& [name, image] : resources.images()) {
    if (!image.shape().texture) changing.insert(name);
  }
  for (const auto& [name, buffer] : resources.buffers()) changing.insert(name);
  KILN_CHECK(resources_.keep(recording, resources, changing));
  for (const Pass& pass : passes) runs_[pass.spec->name] = {pass.last_run, pass.last_run_revision};
  frames_drawn_ = frames_drawn;
  return {};
}

void Rewind::restore(const Recording& recording, Resources& resources, std::span<Pass> passes,
                     std::uint32_t& frames_drawn) {
  resources_.restore(recording, resources);
  for (Pass& pass : passes) {
    // A pass that has never run may have the name of one that did.
    if (const auto run = runs_.find(pass.spec->name); run != runs_.end() && pass.last_run >= 0)
      std::tie(pass.last_run, pass.last_run_revision) = run->second;
  }
  frames_drawn = frames_drawn_.value_or(frames_drawn);
}

void Rewind::forget(const Recording& recording) {
  resources_.forget(recording);
  *this = {};
}

}  // namespace kiln::scene
