#include "engine/app/attach_view.hpp"

#include <algorithm>
#include <thread>

#include "engine/app/attach_status.hpp"
#include "engine/app/session.hpp"
#include "engine/app/user_editor.hpp"
#include "engine/ui/common/recovery.hpp"

namespace kiln::app {

using namespace std::chrono_literals;

AttachView::AttachView(const AttachWindowDesc& desc, Window& window, channel::Channel& channel)
    : desc_(desc),
      window_(window),
      inspectors_(channel,
                  {.copy = [](const remote::Copy& copy) { ImGui::SetClipboardText(copy.text.c_str()); },
                   .open_in_editor =
                       [this](const remote::OpenInEditor& request) {
                         const Result<void> opened = open_in_editor(request.file, request.line);
                         problem_ = opened ? "" : opened.error().front().message;
                         if (!opened && desc_.log) desc_.log(opened.error().front());
                       },
                   .keep =
                       [this](const remote::Unsaved& unsaved) {
                         ui::keep_edits(unsaved.edits, "kiln attach", desc_.log);
                       }}) {}

Result<void> AttachView::run() {
  KILN_TRY(const auto device, CheckedDevice::open({.validate = desc_.validate}, window_.device_desc()));
  Result<void> viewed = loop(device->device());
  if (window_.is_interrupted()) await_last_words();
  inspectors_.receive();
  inspectors_.keep_unsaved();
  textures_.clear();
  Result<void> closed = device->close();
  return viewed ? closed : viewed;
}

Result<void> AttachView::loop(const Device& device) {
  KILN_TRY(const auto presenter, Presenter::create(device));
  // ImGui takes a few frames to answer an event.
  constexpr int settling_frames = 3;
  int unsettled = settling_frames;
  while (!window_.is_interrupted()) {
    window_.await_events(Clock::now() + (unsettled > 0 ? 16ms : 500ms));
    inspectors_.receive();
    const bool had_input = forward_input();
    if (is_closed()) break;
    KILN_TRY(const bool is_changing, draw(device, *presenter));
    unsettled = had_input || is_changing ? settling_frames : std::max(unsettled - 1, 0);
  }
  return {};
}

bool AttachView::forward_input() {
  using Kind = remote::Input::Kind;
  std::vector<remote::Input> inputs = window_.take_kept_input();
  for (remote::Input& input : inputs) {
    is_closing_ |= input.kind == Kind::close;
    if (!has_popup_ || (input.kind != Kind::press && input.kind != Kind::scroll))
      inspectors_.send(std::move(input));
  }
  // An inspector that has answered, and has not agreed, is asking about unsaved text.
  if (!inspectors_.frame().drawing.batches.empty() && !is_silent_for(inspectors_, 0s)) is_closing_ = false;
  return !inputs.empty();
}

bool AttachView::is_closed() const {
  return inspectors_.is_closed() ||
         (is_closing_ && (inspectors_.frame().drawing.batches.empty() || is_silent_for(inspectors_, 3s)));
}

Result<bool> AttachView::draw(const Device& device, Presenter& presenter) {
  if (window_.is_hidden()) {
    inspectors_.set_display({});
    return false;
  }
  (void)window_.begin_frame();
  const ImVec2 display = ImGui::GetIO().DisplaySize;
  inspectors_.set_display({display.x, std::max(display.y - status_bar_height(), 1.0F),
                           window_.content_scale(), window_.framebuffer_scale()});
  ImGui::SetMouseCursor(inspectors_.frame().cursor);
  draw_attach_status(inspectors_, desc_.program, problem_);
  has_popup_ = ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup);
  ImGui::Render();
  ui::Drawing own;
  own.add_rendered_frame();

  if (window_.take_damage()) presented_.reset();
  const bool is_changing = !presented_ || presented_->second != own;
  if (!is_changing && !inspectors_.has_new_textures() && presented_->first == inspectors_.frame().drawing)
    return false;

  if (std::exchange(textures_of_, inspectors_.shown()) != inspectors_.shown()) {
    KILN_CHECK(presenter.frames().finish());
    textures_.clear();
  }
  KILN_TRY(const gpu::Frame frame, presenter.frames().begin());
  KILN_TRY(const std::optional<Swapchain::Image> image, presenter.acquire(window_.size(), frame));
  if (!image) return true;
  for (const auto& [id, picture] : inspectors_.take_textures())
    KILN_CHECK(presenter.renderer().upload(frame, picture, textures_[id]));
  ui::Drawing drawing = inspector_drawing();
  drawing.add_rendered_frame();
  KILN_CHECK(presenter.show(frame, *image, drawing,
                            [&] { clear_to_tile_colour(device.vk(), frame.cmd, image->handle); }));
  presented_.emplace(inspectors_.frame().drawing, std::move(own));
  return is_changing;
}

ui::Drawing AttachView::inspector_drawing() const {
  ui::Drawing drawing = inspectors_.frame().drawing;
  std::erase_if(drawing.batches,
                [&](const ui::Drawing::Batch& batch) { return !textures_.contains(batch.texture); });
  for (ui::Drawing::Batch& batch : drawing.batches)
    batch.texture = texture_id(*textures_.at(batch.texture).view);
  return drawing;
}

/// The text that was typed last may still be in the channel. Only a process that outlives the program makes
/// this take its whole time.
void AttachView::await_last_words() {
  const Clock::time_point deadline = Clock::now() + 1s;
  for (inspectors_.receive(); !inspectors_.members().empty() && Clock::now() < deadline;
       inspectors_.receive())
    std::this_thread::sleep_for(2ms);
}

}  // namespace kiln::app
