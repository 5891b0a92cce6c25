#include "engine/ui/remote/context.hpp"

#include <algorithm>
#include <mutex>

#include "engine/ui/common/style.hpp"

namespace kiln::remote {
namespace {

std::mutex imgui_mutex;

/// Holds ImGui's one current context for a scope, unless other code has set it.
class CurrentContext {
 public:
  explicit CurrentContext(ImGuiContext* context) {
    if (is_ours_) ImGui::SetCurrentContext(context);
  }
  ~CurrentContext() {
    if (is_ours_) ImGui::SetCurrentContext(nullptr);
  }
  explicit operator bool() const { return is_ours_; }

 private:
  std::lock_guard<std::mutex> lock_{imgui_mutex};
  bool is_ours_ = ImGui::GetCurrentContext() == nullptr;
};

}  // namespace

std::unique_ptr<Context> Context::create(const Display& display) {
  const CurrentContext current(nullptr);
  return std::unique_ptr<Context>(current ? new Context(display) : nullptr);
}

Context::Context(const Display& display) : context_(ImGui::CreateContext()) {
  ImGuiIO& io = ImGui::GetIO();
  io.IniFilename = io.LogFilename = nullptr;
  io.UserData = this;
  io.BackendFlags |= ImGuiBackendFlags_RendererHasVtxOffset;
  io.ConfigInputTextCursorBlink = false;
  io.DisplayFramebufferScale = {display.framebuffer_scale, display.framebuffer_scale};
  connect_clipboard();
  ui::apply_style(display.content_scale, display.framebuffer_scale);
  font_ = {reinterpret_cast<ImTextureID>(&font_), ui::font_picture()};
  io.Fonts->SetTexID(font_.id);
  resize(display);
}

Context::~Context() {
  // Leaking it is better than changing the global under the other code's feet.
  if (const CurrentContext current(context_); current) ImGui::DestroyContext(context_);
}

void Context::connect_clipboard() {
  const auto paste = [](auto* /*unused*/) {
    return static_cast<Context*>(ImGui::GetIO().UserData)->clipboard_.c_str();
  };
  const auto copy = [](auto* /*unused*/, const char* text) {
    Context& self = *static_cast<Context*>(ImGui::GetIO().UserData);
    self.clipboard_ = text;
    self.new_copies_.push_back({text});
    ++self.copies_;
  };
#if IMGUI_VERSION_NUM >= 19110
  ImGui::GetPlatformIO().Platform_GetClipboardTextFn = paste;
  ImGui::GetPlatformIO().Platform_SetClipboardTextFn = copy;
#else
  ImGui::GetIO().GetClipboardTextFn = paste;
  ImGui::GetIO().SetClipboardTextFn = copy;
#endif
}

void Context::note(const Input& input) {
  input_time_ = input.time;
  wants_to_close_ |= input.kind == Input::Kind::close;
  // A copy that had not reached the window yet is newer than its clipboard.
  if (input.kind == Input::Kind::tap && input.copies == copies_) clipboard_ = input.text;
}

void Context::advance_clock(std::chrono::steady_clock::time_point time) {
  const std::chrono::duration<float> step = time - clock_;
  ImGui::GetIO().DeltaTime = std::clamp(step.count(), 1e-4F, 10.0F);
  clock_ = std::max(clock_, time);
}

std::optional<Frame> Context::run_frame(const std::function<void()>& draw) {
  const CurrentContext current(context_);
  if (!current) return std::nullopt;
  ImGui::GetIO().DisplaySize = size_;
  input_time_ = inputs_.is_empty() ? std::chrono::steady_clock::now() : clock_;
  inputs_.feed_imgui();
  advance_clock(input_time_);
  ImGui::NewFrame();
  draw();
  Frame frame{.cursor = ImGui::GetMouseCursor()};
  ImGui::Render();
  frame.drawing.add_rendered_frame();
  return frame;
}

}  // namespace kiln::remote
