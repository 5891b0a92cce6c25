// A device as the inspector sees it. All of it is for Kiln's thread.
#pragma once

#include "engine/layer/census.hpp"
#include "engine/layer/presented_pictures.hpp"
#include "engine/layer/reloads.hpp"
#include "engine/layer/submissions.hpp"

namespace kiln::layer {

class Inspection final : public InspectedDevice {
 public:
  struct Parts {
    ProgramObjects& objects;
    Reloads& reloads;
    const Census& census;
    PresentedPictures& pictures;
  };

  explicit Inspection(const Parts& parts) : parts_(parts) {}

  Runtime& runtime() override { return parts_.reloads.runtime(); }
  Activity activity() override;
  std::span<const InspectedPipeline> pipelines() override;
  void follow(std::uint64_t id) override;
  void highlight(std::uint64_t id, Highlight highlight) override;
  void time_pipelines(bool on) override { wants_times_ = on; }
  void request_picture(std::array<std::uint32_t, 2> most) override { parts_.pictures.request(most); }
  std::optional<Picture> take_picture() override { return parts_.pictures.take(); }

  void add_times(std::span<const Submissions::FrameTime> times);
  /// Whether the window is showing which pipelines are in use.
  [[nodiscard]] bool wants_uses() const { return Clock::now() < listed_until_; }
  /// Whether a census that opens now should be timed. The more a frame has to time, the fewer are.
  [[nodiscard]] bool take_turn_at_timing();

 private:
  struct Times {
    /// The sum so far for the newest frame, which may have more submissions to come.
    std::uint64_t frame = 0;
    double sum = 0;
    std::optional<double> frame_before;
  };

  [[nodiscard]] InspectedPipeline describe(const ProgramPipeline& pipeline) const;

  Parts parts_;
  std::vector<InspectedPipeline> list_;
  /// By the pipelines' ids.
  std::map<std::uint64_t, Times> times_;
  Clock::time_point listed_until_;
  bool wants_times_ = false;
  /// The frame in which timing last began, and the runs that it has brought.
  std::uint64_t timed_in_ = 0;
  std::uint64_t runs_timed_ = 0;
};

}  // namespace kiln::layer
