// The program's shaders, each once, with what is known of their sources.
#pragma once

#include <array>
#include <atomic>
#include <map>
#include <mutex>
#include <set>
#include <span>

#include "engine/layer/base/terminal.hpp"
#include "engine/layer/sources/module_sources.hpp"

namespace kiln::layer {

using Clock = std::chrono::steady_clock;

struct ModuleCode {
  /// The bytes need not be aligned.
  ModuleCode(const void* bytes, std::size_t size);

  std::vector<std::uint32_t> words;
  std::array<std::uint64_t, 2> hash{};
};

/// An entry point of some code.
struct Module {
  [[nodiscard]] bool is_edited() const { return match && match->source && match->is_edited; }
  /// The code as the runtime takes it. Its reflection is only a stage and a name if the words cannot be read.
  [[nodiscard]] const std::shared_ptr<const Shader>& original();

  std::shared_ptr<const ModuleCode> code;
  Stage stage = Stage::fragment;
  std::string entry_point;
  /// It is edited, or a file that the user edited in an earlier run is about to be matched.
  std::atomic<bool> expects_edit = false;
  std::atomic<bool> is_used = false;

  /// The rest is for Kiln's thread, as are the functions. Absent while the search goes on.
  std::optional<SourceMatch> match;
  std::shared_ptr<const Shader> reflected;
};

/// One serves all devices. It never forgets a module, so an edit outlasts the pipelines that showed it.
class Modules {
 public:
  /// `wake` asks for an `update`.
  Modules(const Settings& settings, const Terminal& terminal, std::function<void()> wake);

  // Any thread may call these.

  [[nodiscard]] Module& find_or_add(std::shared_ptr<const ModuleCode> code, Stage stage,
                                    std::string entry_point);
  /// Only the first name counts, and only until the search begins.
  void suggest_name(const Module& module, const std::string& name);
  /// Its source is then sought first.
  void note_use(Module& module);
  /// Gives the searches some time to finish, and then stops them for good.
  void finish(std::chrono::milliseconds limit);

  // These are for Kiln's thread.

  /// Starts searches, and takes their results. Returns when it next wants a call.
  Clock::time_point update();
  /// Goes up whenever a module's match changes.
  [[nodiscard]] std::uint64_t revision() const { return revision_; }
  [[nodiscard]] bool is_searching() const { return unmatched_ != 0; }
  /// Those of every match so far.
  [[nodiscard]] const std::set<std::filesystem::path>& files() const { return files_; }

 private:
  struct Waiting {
    Module* module = nullptr;
    std::string name;
    Clock::time_point due;
  };

  /// Those that are due by then. Returns when the next one is.
  Clock::time_point start_searches(Clock::time_point time);
  [[nodiscard]] std::shared_ptr<ModuleSources> sources();

  std::function<void()> wake_;
  std::mutex mutex_;
  std::map<std::tuple<std::array<std::uint64_t, 2>, Stage, std::string>, Module> modules_;
  std::map<const Module*, Waiting> waiting_;
  std::map<const Module*, ModuleSources::Id> ids_;
  std::map<ModuleSources::Id, Module*> by_id_;
  std::vector<const Module*> newly_used_;
  std::map<ModuleSources::Id, SourceMatch> news_;
  std::atomic<std::size_t> unmatched_ = 0;
  std::uint64_t revision_ = 0;
  std::set<std::filesystem::path> files_;
  /// Last, so that its callbacks stop first. Null once finished.
  std::shared_ptr<ModuleSources> sources_;
};

}  // namespace kiln::layer
