#include <kiln/detail/debugger.hpp>

#include "engine/reload/state.hpp"
#include "engine/reload/watching.hpp"
#include "shadergen/base/files.hpp"

namespace kiln::detail {
namespace {

const PipelineOptions& options_of(const std::shared_ptr<const reload::Recipe>& recipe) {
  static const PipelineOptions none;
  return recipe ? recipe->desc.options : none;
}

reload::Watching& watching(std::unique_ptr<reload::StandIn>& stand_in, const reload::Context& context,
                           reload::Jobs& jobs) {
  if (!stand_in) stand_in = std::make_unique<reload::Watching>(context, jobs);
  return static_cast<reload::Watching&>(*stand_in);
}

}  // namespace

std::shared_ptr<void>& Debugger::memory() const { return state_.inspector_; }
const std::deque<ReloadRecord>& Debugger::history() const { return state_.history_; }
std::uint64_t Debugger::saves() const { return state_.saves_; }

std::span<const std::filesystem::path> Debugger::files(Pipeline pipeline) const {
  return state_.find_or_blank(pipeline).files;
}

std::span<const Shader> Debugger::previous_shaders(Pipeline pipeline) const {
  const auto& shaders = state_.find_or_blank(pipeline).previous_shaders;
  return shaders ? std::span(*shaders) : std::span<const Shader>();
}

const PipelineOptions& Debugger::options(Pipeline pipeline) const {
  return options_of(state_.find_or_blank(pipeline).recipe);
}

const PipelineOptions& Debugger::original_options(Pipeline pipeline) const {
  return options_of(state_.find_or_blank(pipeline).original);
}

void Debugger::reconfigure(Pipeline pipeline, std::vector<Define> defines,
                           std::map<std::uint32_t, std::uint64_t> specialization) const {
  reload::Slot* slot = state_.find(pipeline);
  if (slot == nullptr) return;
  auto recipe = std::make_shared<reload::Recipe>(*slot->recipe);
  recipe->desc.options.defines = std::move(defines);
  recipe->desc.options.specialization = std::move(specialization);
  slot->recipe = recipe;
  state_.reloader_.add(pipeline.id, std::move(recipe));
}

Result<std::string> Debugger::read(const std::filesystem::path& file) const {
  return state_.context_.read(file);
}

Result<void> Debugger::write(const std::filesystem::path& file, std::string_view bytes) const {
  if (state_.context_.desc.read_file)
    return fail("file-unwritable", "it comes from the host's own file system, which Kiln only reads",
                file.string());
  // A branch switch may have taken the folder from under the unsaved text.
  return make_folder_for(file).and_then([&] { return write_file(file, bytes); });
}

void Debugger::preview(const std::filesystem::path& file, std::optional<std::string> bytes) const {
  state_.reloader_.preview(file, std::move(bytes));
}

void Debugger::watch(const std::optional<Watch>& watch) const {
  watching(state_.stand_in_, state_.context_, state_.reloader_.jobs()).set(watch);
}

const std::optional<Watch>& Debugger::watched() const {
  return watching(state_.stand_in_, state_.context_, state_.reloader_.jobs()).watch();
}

const WatchReport& Debugger::report() const {
  return watching(state_.stand_in_, state_.context_, state_.reloader_.jobs()).report();
}

void Debugger::suspend_watch() const {
  watching(state_.stand_in_, state_.context_, state_.reloader_.jobs()).suspend();
}

}  // namespace kiln::detail
