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

/// In the order of `Key`.
constexpr std::array named_keys{
    ImGuiKey_Tab,    ImGuiKey_LeftArrow, ImGuiKey_RightArrow, ImGuiKey_UpArrow, ImGuiKey_DownArrow,
    ImGuiKey_PageUp, ImGuiKey_PageDown,  ImGuiKey_Home,       ImGuiKey_End,     ImGuiKey_Insert,
    ImGuiKey_Delete, ImGuiKey_Backspace, ImGuiKey_Enter,      ImGuiKey_Escape};

// 1.87 replaced ImGuiIO's state with events.
#if IMGUI_VERSION_NUM >= 18700

void prepare_input(ImGuiIO& io) { io.ConfigInputTrickleEventQueue = false; }

void set_key(ImGuiIO& io, Key key, bool down) {
  const auto number = static_cast<int>(key);
  io.AddKeyEvent(key >= Key::a ? static_cast<ImGuiKey>(ImGuiKey_A + number - 'A') : named_keys[number], down);
}

void set_modifiers(ImGuiIO& io, Modifiers modifiers) {
  io.AddKeyEvent(ImGuiMod_Ctrl, modifiers.control);
  io.AddKeyEvent(ImGuiMod_Shift, modifiers.shift);
  io.AddKeyEvent(ImGuiMod_Alt, modifiers.alt);
}

void set_pointer(ImGuiIO& io, float x, float y) { io.AddMousePosEvent(x, y); }
void set_button(ImGuiIO& io, int button, bool down) { io.AddMouseButtonEvent(button, down); }
void set_wheel(ImGuiIO& io, float x, float y) { io.AddMouseWheelEvent(x, y); }

#else

void prepare_input(ImGuiIO& io) {
  for (std::size_t key = 0; key < named_keys.size(); ++key)
    io.KeyMap[named_keys[key]] = static_cast<int>(key);
  constexpr std::pair<ImGuiKey, char> letters[] = {{ImGuiKey_A, 'A'}, {ImGuiKey_C, 'C'}, {ImGuiKey_V, 'V'},
                                                   {ImGuiKey_X, 'X'}, {ImGuiKey_Y, 'Y'}, {ImGuiKey_Z, 'Z'}};
  for (const auto& [name, letter] : letters) io.KeyMap[name] = static_cast<unsigned char>(letter);
}

void set_key(ImGuiIO& io, Key key, bool down) { io.KeysDown[static_cast<int>(key)] = down; }

void set_modifiers(ImGuiIO& io, Modifiers modifiers) {
  io.KeyCtrl = modifiers.control;
  io.KeyShift = modifiers.shift;
  io.KeyAlt = modifiers.alt;
}

void set_pointer(ImGuiIO& io, float x, float y) { io.MousePos = {x, y}; }
void set_button(ImGuiIO& io, int button, bool down) { io.MouseDown[button] = down; }

void set_wheel(ImGuiIO& io, float x, float y) {
  io.MouseWheelH = x;
  io.MouseWheel = y;
}

#endif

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
  prepare_input(io);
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

void Context::queue(Input input) {
  const bool continues = !inputs_.empty() && inputs_.back().kind == input.kind;
  if (continues && input.kind == Input::Kind::move) {
    inputs_.back() = std::move(input);
  } else if (continues && input.kind == Input::Kind::type) {
    inputs_.back().text += input.text;
  } else {
    inputs_.push_back(std::move(input));
  }
}

void Context::apply(const Input& input) {
  ImGuiIO& io = ImGui::GetIO();
  set_modifiers(io, input.modifiers);
  switch (input.kind) {
    case Input::Kind::move:
      return set_pointer(io, input.x, input.y);
    case Input::Kind::press:
    case Input::Kind::release:
      return set_button(io, input.button, input.kind == Input::Kind::press);
    case Input::Kind::scroll:
      return set_wheel(io, input.x, input.y);
    case Input::Kind::tap:
      // A copy that had not reached the window yet is newer than its clipboard.
      if (input.copies == copies_) clipboard_ = input.text;
      return set_key(io, tapped_.emplace(input.key), true);
    case Input::Kind::type:
      return io.AddInputCharactersUTF8(input.text.c_str());
    case Input::Kind::close:
      wants_to_close_ = true;
      return;
    case Input::Kind::modify:
      return;
  }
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
  if (const std::optional<Key> key = std::exchange(tapped_, std::nullopt)) {
    set_key(ImGui::GetIO(), *key, false);
    advance_clock(clock_);
  } else if (inputs_.empty()) {
    advance_clock(std::chrono::steady_clock::now());
  } else {
    apply(inputs_.front());
    advance_clock(inputs_.front().time);
    inputs_.pop_front();
  }
  ImGui::NewFrame();
  draw();
  Frame frame{.cursor = ImGui::GetMouseCursor()};
  ImGui::Render();
  frame.drawing.add_rendered_frame();
  return frame;
}

}  // namespace kiln::remote
