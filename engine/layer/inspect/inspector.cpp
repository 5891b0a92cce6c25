#include "engine/layer/inspect/inspector.hpp"

#include <algorithm>

#include "engine/channel/channel.hpp"
#include "engine/layer/inspect/workbench.hpp"
#include "engine/ui/remote/context.hpp"
#include "shadergen/platform/paths.hpp"

namespace kiln::layer {
namespace {

using namespace std::chrono_literals;

/// ImGui takes a few frames to lay out what a change has opened.
constexpr int settling_frames = 2;
/// One update stops taking input after so long, and the next goes on.
constexpr auto longest_update = 4ms;

constexpr const char* imgui_is_shared =
    "The program uses the same copy of Dear ImGui as this build of Kiln, which has one current context for "
    "all. Saved files still reload. A Kiln that is built with a static ImGui can inspect it.";

bool same_edits(std::span<const UnsavedEdit> some, std::span<const UnsavedEdit> others) {
  return std::ranges::equal(some, others, [](const UnsavedEdit& one, const UnsavedEdit& other) {
    return one.file == other.file && one.text == other.text && one.base == other.base;
  });
}

}  // namespace

class Inspector::Impl {
 public:
  Impl(InspectedDevice& device, InspectorDesc desc)
      : device_(device),
        introduction_{std::move(desc.program_name), std::move(desc.device_name)},
        layout_name_(std::move(desc.layout_name)),
        channel_(channel::Channel::connect(desc.channel, std::move(desc.wake)).value_or(nullptr)) {}

  Clock::time_point update() {
    if (channel_) receive();
    if (window_ == 0) return Clock::time_point::max();
    const Clock::time_point now = Clock::now();
    if (now < rest_until_) return rest_until_;
    introduce();
    if (!prepare_to_draw()) {
      report_inputs_handled();
      return introduction_.work == Work::presents ? Clock::time_point::max() : now + 250ms;
    }
    // A window that lags gets no more until it has caught up.
    if (channel_->backlog(window_) != 0) return now + 16ms;

    const bool refreshes = now >= next_refresh_;
    const bool is_asked = !context_->inputs().is_empty() || unsettled_ > 0;
    if ((refreshes && workbench_->refresh()) || is_asked) draw(now + longest_update);

    // The slower the work, the rarer, so that it takes a few percent of the time at most.
    const Clock::duration cost = Clock::now() - now;
    if (refreshes) next_refresh_ = now + std::clamp<Clock::duration>(100 * cost, 250ms, 1s);
    if (is_asked) rest_until_ = now + std::clamp<Clock::duration>(33 * cost, 16ms, 40ms);
    return context_ && (!context_->inputs().is_empty() || unsettled_ > 0) ? rest_until_ : next_refresh_;
  }

 private:
  using Work = remote::Introduction::Work;

  void send(const remote::ToWindow& message) { channel_->send(window_, remote::encode(message)); }

  void receive() {
    for (const channel::Event& event : channel_->receive()) {
      if (event.kind == channel::Event::Kind::joined) window_ = event.peer;
      if (event.kind == channel::Event::Kind::left) return leave();
      if (event.kind != channel::Event::Kind::message) continue;
      std::optional<remote::ToInspector> message = remote::decode_for_inspector(event.message);
      if (!message) return leave();
      std::visit([&](auto& received) { handle(std::move(received)); }, *message);
    }
  }

  void handle(remote::Display display) {
    is_new_to_window_ |= !display_.is_shown();
    display_ = display;
    if (context_ && display.is_shown()) context_->resize(display);
    if (display.is_shown()) unsettled_ = settling_frames;
  }

  void handle(remote::Input input) {
    ++inputs_received_;
    if (context_) context_->inputs().push(std::move(input));
  }

  void leave() {
    if (workbench_) workbench_->leave();
    set_timing(false);
    workbench_.reset();
    context_.reset();
    channel_.reset();
    window_ = 0;
  }

  void introduce() {
    const InspectedDevice::Activity activity = device_.activity();
    if (activity.frames != 0)
      introduction_.work =
          std::max(introduction_.work, activity.size[0] != 0 ? Work::presents : Work::submits);
    if (introduced_ != introduction_) send(introduced_.emplace(introduction_));
  }

  void refuse() {
    introduction_.refusal = imgui_is_shared;
    introduce();
    send(remote::Frame{});
    context_.reset();
  }

  void set_timing(bool on) {
    if (std::exchange(is_timing_, on) != on) device_.time_pipelines(on);
  }

  /// Returns false if there is nothing to draw for. A device that is only made and destroyed costs nothing,
  /// and a program has set up any ImGui of its own by its first frame.
  bool prepare_to_draw() {
    const bool is_wanted = display_.is_shown() && introduction_.work != Work::none;
    if (is_wanted && !workbench_) {
      workbench_.emplace(device_, layout_name_, [this](const remote::ToWindow& message) { send(message); });
      context_ = remote::Context::create(display_);
      if (!context_) refuse();
    }
    set_timing(is_wanted && context_);
    if (!context_) return false;
    if (is_wanted && std::exchange(is_new_to_window_, false)) {
      send(context_->font());
      workbench_->send_picture();
      sent_frame_ = {};
      next_refresh_ = {};
    }
    // What was typed just before the window was hidden still counts.
    return is_wanted || !context_->inputs().is_empty();
  }

  void draw(Clock::time_point deadline) {
    std::optional<remote::Frame> frame;
    do {
      unsettled_ = !context_->inputs().is_empty() ? settling_frames : std::max(unsettled_ - 1, 0);
      frame = context_->run_frame([&] {
        if (context_->take_close_request()) workbench_->ask_to_close();
        workbench_->draw(context_->inputs());
      });
      if (!frame) return refuse();
    } while (!context_->inputs().is_empty() && Clock::now() < deadline);

    // First, since the text that is being previewed may be what ends the program.
    report_unsaved_text();
    for (const remote::Copy& copy : context_->take_copies()) send(copy);
    if (*frame != sent_frame_) send(sent_frame_ = std::move(*frame));
    report_inputs_handled();
  }

  void report_unsaved_text() {
    std::vector<UnsavedEdit> edits = unsaved_edits(device_.runtime());
    for (UnsavedEdit& edit : edits) edit.file = platform::absolute_path(edit.file);
    if (!same_edits(edits, sent_unsaved_.edits)) send(sent_unsaved_ = {std::move(edits)});
  }

  /// While some wait it repeats the old count, which shows that it is at work.
  void report_inputs_handled() {
    if (inputs_handled_ == inputs_received_) return;
    if (!context_ || context_->inputs().is_empty()) inputs_handled_ = inputs_received_;
    send(remote::Handled{inputs_handled_});
  }

  InspectedDevice& device_;
  remote::Introduction introduction_;
  std::filesystem::path layout_name_;
  std::unique_ptr<remote::Context> context_;
  std::optional<Workbench> workbench_;
  remote::Display display_;
  bool is_timing_ = false;

  /// 0 until it has joined, and when it has left.
  channel::Peer window_ = 0;
  /// It has no textures and no frame of this inspector.
  bool is_new_to_window_ = false;
  std::optional<remote::Introduction> introduced_;
  remote::Frame sent_frame_;
  remote::Unsaved sent_unsaved_;
  std::uint64_t inputs_received_ = 0;
  std::uint64_t inputs_handled_ = 0;

  int unsettled_ = 0;
  Clock::time_point rest_until_;
  Clock::time_point next_refresh_;
  /// Null once the window has left.
  std::unique_ptr<channel::Channel> channel_;
};

Inspector::Inspector(InspectedDevice& device, InspectorDesc desc)
    : impl_(std::make_unique<Impl>(device, std::move(desc))) {}

Inspector::~Inspector() = default;

Inspector::Clock::time_point Inspector::update() { return impl_->update(); }

}  // namespace kiln::layer
