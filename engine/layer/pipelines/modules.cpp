#include "engine/layer/pipelines/modules.hpp"

#include <algorithm>
#include <cstring>
#include <thread>

#include <xxhash.h>

namespace kiln::layer {
namespace {

/// A program names a pipeline just after creating it, and the name helps the search.
constexpr std::chrono::milliseconds time_for_a_name{10};

}  // namespace

ModuleCode::ModuleCode(const void* bytes, std::size_t size) : words(size / sizeof(std::uint32_t)) {
  if (!words.empty()) std::memcpy(words.data(), bytes, std::span(words).size_bytes());
  const XXH128_hash_t both = XXH3_128bits(bytes, size);
  hash = {both.low64, both.high64};
}

const std::shared_ptr<const Shader>& Module::original() {
  if (reflected) return reflected;
  Reflection reflection = reflect(code->words, {.entry_point = entry_point, .stage = stage})
                              .value_or(Reflection{.entry_point = entry_point, .stage = stage});
  reflected = std::make_shared<const Shader>(Shader{code->words, std::move(reflection)});
  return reflected;
}

Modules::Modules(const Settings& settings, const Terminal& terminal, std::function<void()> wake)
    : wake_(std::move(wake)) {
  const auto on_match = [this](ModuleSources::Id id, const SourceMatch& match) {
    const std::lock_guard lock(mutex_);
    news_[id] = match;
    wake_();
  };
  sources_ = std::make_shared<ModuleSources>(
      ModuleSources::Desc{.settings = settings,
                          .on_match = on_match,
                          .log = [&terminal](const auto& said) { terminal.print(said); },
                          .guard = [](const auto& work) { guarded(work); }});
}

std::shared_ptr<ModuleSources> Modules::sources() {
  const std::lock_guard lock(mutex_);
  return sources_;
}

Module& Modules::find_or_add(std::shared_ptr<const ModuleCode> code, Stage stage, std::string entry_point) {
  const std::tuple key(code->hash, stage, entry_point);
  std::unique_lock lock(mutex_);
  if (const auto known = modules_.find(key); known != modules_.end()) return known->second;
  const std::shared_ptr<ModuleSources> searcher = sources_;
  lock.unlock();
  const bool has_earlier_edit = searcher && searcher->has_earlier_edit({code->words, stage, entry_point});

  lock.lock();
  const auto [found, is_new] = modules_.try_emplace(key);
  Module& module = found->second;
  if (!is_new) return module;
  module.expects_edit = has_earlier_edit;
  module.code = std::move(code);
  module.stage = stage;
  module.entry_point = std::move(entry_point);
  waiting_[&module] = {.module = &module, .due = Clock::now() + time_for_a_name};
  ++unmatched_;
  if (waiting_.size() == 1) wake_();
  return module;
}

void Modules::suggest_name(const Module& module, const std::string& name) {
  const std::lock_guard lock(mutex_);
  const auto found = waiting_.find(&module);
  if (found != waiting_.end() && found->second.name.empty()) found->second.name = name;
}

void Modules::note_use(Module& module) {
  if (module.is_used.exchange(true)) return;
  const std::lock_guard lock(mutex_);
  newly_used_.push_back(&module);
  wake_();
}

Clock::time_point Modules::start_searches(Clock::time_point time) {
  Clock::time_point next = Clock::time_point::max();
  std::vector<Waiting> due;
  std::unique_lock lock(mutex_);
  const std::shared_ptr<ModuleSources> searcher = sources_;
  if (!searcher) return next;
  std::erase_if(waiting_, [&](const auto& entry) {
    const Waiting& waiting = entry.second;
    const bool is_due = waiting.due <= time || waiting.module->is_used;
    if (is_due) due.push_back(waiting);
    if (!is_due) next = std::min(next, waiting.due);
    return is_due;
  });
  lock.unlock();

  std::ranges::sort(due, {}, &Waiting::due);
  for (const auto& [module, name, since] : due) {
    const ModuleSources::Id id =
        searcher->add({module->code->words, module->stage, module->entry_point, name});
    if (module->is_used) searcher->hurry(id);
    const std::lock_guard again(mutex_);
    ids_[module] = id;
    by_id_[id] = module;
  }
  return next;
}

Clock::time_point Modules::update() {
  const Clock::time_point next = start_searches(Clock::now());
  std::vector<ModuleSources::Id> hurried;
  std::unique_lock lock(mutex_);
  for (const Module* module : std::exchange(newly_used_, {})) {
    if (const auto id = ids_.find(module); id != ids_.end() && !module->match) hurried.push_back(id->second);
  }
  std::erase_if(news_, [&](const auto& entry) {
    const auto module = by_id_.find(entry.first);
    if (module == by_id_.end()) return false;
    if (!std::exchange(module->second->match, entry.second)) --unmatched_;
    module->second->expects_edit = module->second->is_edited();
    files_.insert(entry.second.files.begin(), entry.second.files.end());
    ++revision_;
    return true;
  });
  lock.unlock();
  if (const std::shared_ptr<ModuleSources> searcher = sources()) {
    for (const ModuleSources::Id id : hurried) searcher->hurry(id);
  }
  return next;
}

void Modules::finish(std::chrono::milliseconds limit) {
  const Clock::time_point deadline = Clock::now() + limit;
  start_searches(Clock::time_point::max());
  std::unique_lock lock(mutex_);
  const std::shared_ptr<ModuleSources> searcher = std::move(sources_);
  const std::map<ModuleSources::Id, Module*> searched = by_id_;
  lock.unlock();
  if (!searcher) return;
  for (const auto& [id, module] : searched) {
    while (!searcher->match(id) && Clock::now() < deadline)
      std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
}

}  // namespace kiln::layer
