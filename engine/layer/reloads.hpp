// The layer as a host of the runtime. A pipeline of the program's is in the runtime only while a source of it
// is edited or the user has selected it, so until then Kiln builds nothing.
#pragma once

#include "engine/layer/commands/substitutions.hpp"
#include "engine/layer/inspect/inspected_device.hpp"
#include "engine/layer/pipelines/program_objects.hpp"
#include "engine/layer/session.hpp"

namespace kiln::layer {

/// One thread at a time may call it. All that it has published must be dropped before it is destroyed.
class Reloads {
 public:
  /// `wake` says that `begin_frame` has news.
  Reloads(const Next& next, Target target, ProgramObjects& objects, Session& session,
          std::function<void()> wake);
  ~Reloads();
  Reloads(const Reloads&) = delete;
  Reloads& operator=(const Reloads&) = delete;

  /// It is made at the first call.
  [[nodiscard]] Runtime& runtime();
  /// Null until then.
  [[nodiscard]] Runtime* runtime_if_made() { return runtime_ ? &*runtime_ : nullptr; }

  /// The pipelines that read these files then count as edited, so that a preview can reach them.
  void set_previewed(std::set<std::filesystem::path> files);
  /// Hands the runtime what has been edited, and takes back what no longer is.
  void follow_edits();
  /// Follows it even if it has not been used. Returns whether any edit of it has been built or refused.
  bool settle(const std::shared_ptr<ProgramPipeline>& pipeline);
  void select(const std::shared_ptr<ProgramPipeline>& pipeline);
  void highlight(const std::shared_ptr<ProgramPipeline>& pipeline, Highlight highlight);

  /// As the runtime's.
  void begin_frame(VkCommandBuffer cmd, std::int64_t frame, std::int64_t last_completed);
  /// It is another only if something has changed. Null if there is nothing to substitute.
  [[nodiscard]] std::shared_ptr<const Substitutions> substitutions();
  /// What the terminal should say of the reloads since the last call, once they have been published.
  [[nodiscard]] std::vector<std::string> take_news();

  [[nodiscard]] bool is_idle() const { return followed_.empty() && frames_to_retire_ == 0; }
  /// Whether edited pipelines wait to be seen in use.
  [[nodiscard]] bool awaits_uses() const { return awaits_uses_; }
  /// The pipeline that the probe or the NaN finder looks at, or null.
  [[nodiscard]] const ProgramPipeline* watched();
  /// These two have defaults for a pipeline that is not followed.
  [[nodiscard]] Pipeline pipeline_of(std::uint64_t id) const;
  [[nodiscard]] Highlight highlight_of(std::uint64_t id) const;

 private:
  /// What the runtime was last told of a stage's source.
  struct StageState {
    bool has_source = false;
    bool is_edited = false;
    std::uint32_t revision = 0;

    bool operator==(const StageState&) const = default;
  };
  struct Sources;
  struct Tinting;
  struct Followed {
    std::shared_ptr<ProgramPipeline> program;
    bool is_selected = false;
    Highlight highlight = Highlight::none;
    /// It names nothing if the pipeline is only highlighted.
    Pipeline pipeline;
    std::vector<StageState> stages;
    std::shared_ptr<Sources> sources;
    std::uint64_t used_in = 0;
    /// The replacement that was last published, if any.
    const Replacement* published = nullptr;
    std::shared_ptr<Tinting> tinting;
    /// The last that was finished.
    std::shared_ptr<const Replacement> tinted;
  };

  [[nodiscard]] bool is_previewed(const Module& module) const;
  [[nodiscard]] bool has_edit(const ProgramPipeline& pipeline) const;
  Followed& follow(const std::shared_ptr<ProgramPipeline>& pipeline);
  void update(Followed& followed);
  void add_to_runtime(Followed& followed);
  void report_restored(const Followed& followed, std::span<const StageState> now);
  [[nodiscard]] std::string edited_files(Pipeline pipeline) const;
  /// Null if there is none.
  [[nodiscard]] const Followed* find(Pipeline pipeline) const;
  [[nodiscard]] std::shared_ptr<const Replacement> replacement_for(Followed& followed);
  void tint_later(Followed& followed, const std::shared_ptr<const Replacement>& edited);
  [[nodiscard]] BindingTables* binding_tables();

  const Next& next_;
  Target target_;
  ProgramObjects& objects_;
  Session& session_;
  std::function<void()> wake_;

  std::optional<Result<std::unique_ptr<BindingTables>>> binding_tables_;
  std::optional<Runtime> runtime_;
  JobQueue tint_jobs_;
  std::map<std::uint64_t, Followed> followed_;
  std::set<std::filesystem::path> previewed_;
  std::shared_ptr<const Substitutions> published_;
  std::uint64_t publications_ = 0;

  /// Of the modules and of the pipelines, when they were last looked through.
  std::pair<std::uint64_t, std::uint64_t> revisions_;
  bool awaits_uses_ = false;
  std::uint64_t reloads_reported_ = 0;
  std::vector<std::string> news_;
  /// The runtime frees what was removed from it over its next frames.
  int frames_to_retire_ = 0;
};

}  // namespace kiln::layer
