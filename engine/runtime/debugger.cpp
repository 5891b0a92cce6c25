#include <kiln/detail/debugger.hpp>

#include "engine/runtime/probe_runner.hpp"
#include "engine/runtime/state.hpp"
#include "shadergen/base/files.hpp"

namespace kiln::detail {
namespace {

const reload::Recipe& recipe_in(const reload::Slot& slot) {
  static const reload::Recipe none;
  return slot.recipe ? *slot.recipe : none;
}

/// Null until something has been watched.
reload::ProbeRunner* runner_in(const std::unique_ptr<reload::StandIn>& stand_in) {
  return static_cast<reload::ProbeRunner*>(stand_in.get());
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
  return recipe_in(state_.find_or_blank(pipeline)).desc.options;
}

const Choices& Debugger::choices(Pipeline pipeline) const {
  return recipe_in(state_.find_or_blank(pipeline)).choices;
}

void Debugger::choose(Pipeline pipeline, Choices choices) const {
  reload::Slot* slot = state_.find(pipeline);
  if (slot == nullptr || slot->recipe->choices == choices) return;
  auto recipe = std::make_shared<reload::Recipe>(*slot->recipe);
  recipe->choices = std::move(choices);
  slot->recipe = recipe;
  state_.loader_.add(pipeline.id, std::move(recipe));
}

std::vector<Define> Debugger::defines(Pipeline pipeline) const {
  return recipe_in(state_.find_or_blank(pipeline)).defines(state_.context_.desc.defines);
}

Result<std::string> Debugger::read(const std::filesystem::path& file) const {
  return state_.context_.read(file);
}

Result<void> Debugger::write(const std::filesystem::path& file, std::string_view bytes) const {
  if (state_.context_.desc.read_file)
    return fail("file-unwritable", "it comes from the host's own file system, which Kiln only reads",
                file.string());
  // A branch switch may have taken the folder from under the unsaved text.
  return make_folder_for(file).and_then([&] { return save_file(file, bytes); });
}

void Debugger::preview(const std::filesystem::path& file, std::optional<std::string> bytes) const {
  state_.loader_.preview(file, std::move(bytes));
}

void Debugger::follow_current_folder() const { state_.loader_.follow_current_folder(); }

void Debugger::watch(const std::optional<Watch>& watch) const {
  if (watch && !state_.stand_in_)
    state_.stand_in_ = std::make_unique<reload::ProbeRunner>(state_.context_, state_.loader_.jobs());
  if (state_.stand_in_) runner_in(state_.stand_in_)->set(watch);
}

const std::optional<Watch>& Debugger::watched() const {
  static const std::optional<Watch> none;
  return state_.stand_in_ ? runner_in(state_.stand_in_)->watch() : none;
}

const WatchReport& Debugger::report() const {
  static const WatchReport none;
  return state_.stand_in_ ? runner_in(state_.stand_in_)->report() : none;
}

void Debugger::suspend_watch() const {
  if (state_.stand_in_) runner_in(state_.stand_in_)->suspend();
}

std::optional<Watch::Kind> Debugger::watch_on(Pipeline pipeline) const {
  if (!state_.stand_in_ || !runner_in(state_.stand_in_)->stands_in_for(pipeline)) return std::nullopt;
  return watched()->kind;
}

}  // namespace kiln::detail
