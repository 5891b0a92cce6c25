// Keeps the findings of the shaders in use up to date. After a change, the variant that the user looks at is
// checked quickly, and then a bake has the last word. A later change overtakes both.
#pragma once

#include <chrono>

#include "tools/kiln/lsp/workspace/checks.hpp"
#include "tools/kiln/lsp/workspace/worker.hpp"

namespace kiln::lsp {

/// For the main thread.
class Checker {
 public:
  struct Wanted {
    std::shared_ptr<const ProjectShader> shader;
    /// Set if a document is seen through this shader.
    std::optional<std::uint32_t> variant;
  };

  /// `on_news` is called when there are results, and should lead to a call of `start`.
  Checker(const MainThread& main, std::function<void()> on_news);
  ~Checker();

  void trust_workspace() { is_trusted_ = true; }

  /// By id. Any other shader is forgotten.
  void set_shaders(const std::map<std::string, Wanted>& wanted);

  /// These mark the shaders that read the file. Other compilers read only the disk.
  void text_changed(const std::string& key, std::optional<LineEdit> edit);
  void disk_changed(const std::string& key, bool is_open);

  /// Starts what is due, and `first_id` ahead of the rest.
  void start(const Snapshot& files, const std::string& first_id);

  /// Whether there is no result at all for the newest text.
  [[nodiscard]] bool awaits_first_result(const std::string& id) const;
  [[nodiscard]] bool is_checking(const std::string& id) const;
  /// True too if that is not known yet.
  [[nodiscard]] bool may_read(const std::string& id, const std::string& key) const;
  [[nodiscard]] std::vector<const Findings*> findings() const;

 private:
  enum class Step : std::uint8_t { changed, checking_quickly, checked_quickly, baking, done };

  struct Entry {
    Wanted wanted;
    Step step = Step::changed;
    Cancellation cancellation;
    Findings findings;
    /// A check that has yet to report may have read files that `findings` does not list.
    [[nodiscard]] bool may_read(const std::string& key) const {
      return step != Step::done || findings.inputs.contains(key);
    }
    void mark() {
      cancellation.renew();
      step = Step::changed;
    }
  };

  void start_first_step(Entry& entry, const Snapshot& files);
  void take_quick_check(Entry& entry, Findings findings);
  void start_next_bake(const Snapshot& files);
  void start_bake(Entry& entry, const Snapshot& files);
  void after_bake(const Entry& entry, const Snapshot& files, std::uint64_t round);

  std::function<void()> on_news_;
  bool is_trusted_ = false;
  std::map<std::string, Entry> entries_;
  std::string first_id_;
  /// It rises whenever checks start anew.
  std::uint64_t round_ = 0;
  std::chrono::steady_clock::time_point last_news_;
  /// Bakes start one by one, so that the most wanted is always next.
  bool is_baking_ = false;
  Worker quick_;
  Worker baker_;
  /// Another compiler may take minutes.
  Worker external_;
};

}  // namespace kiln::lsp
