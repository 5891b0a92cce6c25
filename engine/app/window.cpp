#include "engine/app/window.hpp"

#include <algorithm>

// After Vulkan's header, so that it declares its Vulkan functions.
#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <imgui.h>
#include <imgui_impl_glfw.h>

#include <kiln/utf8_path.hpp>

namespace kiln::app {
namespace {

std::string glfw_error() {
  const char* description = nullptr;
  glfwGetError(&description);
  return description != nullptr ? description : "GLFW gave no reason";
}

Window& owner_of(GLFWwindow* window) { return *static_cast<Window*>(glfwGetWindowUserPointer(window)); }

std::optional<Shortcut> shortcut_of(int key, int scancode, int modifiers) {
  // Windows reports AltGr as Ctrl and Alt.
  const bool has_control = (modifiers & (GLFW_MOD_CONTROL | GLFW_MOD_ALT)) == GLFW_MOD_CONTROL;
  if (has_control && shortcut_key(key, scancode) == static_cast<remote::Key>('S')) return Shortcut::save;
  constexpr std::array<std::pair<int, Shortcut>, 7> keys{{{GLFW_KEY_F1, Shortcut::inspector},
                                                          {GLFW_KEY_F2, Shortcut::code},
                                                          {GLFW_KEY_F3, Shortcut::graphs},
                                                          {GLFW_KEY_F5, Shortcut::pause},
                                                          {GLFW_KEY_F6, Shortcut::step},
                                                          {GLFW_KEY_F7, Shortcut::restart},
                                                          {GLFW_KEY_F12, Shortcut::screenshot}}};
  const auto found = std::ranges::find(keys, key, &std::pair<int, Shortcut>::first);
  return found != keys.end() ? std::optional(found->second) : std::nullopt;
}

/// 0 for a key that has none.
int javascript_code(int key) {
  if (key == GLFW_KEY_SPACE || (key >= GLFW_KEY_0 && key <= GLFW_KEY_9) ||
      (key >= GLFW_KEY_A && key <= GLFW_KEY_Z))
    return key;
  if (key >= GLFW_KEY_KP_0 && key <= GLFW_KEY_KP_9) return key - GLFW_KEY_KP_0 + 96;
  if (key >= GLFW_KEY_F1 && key <= GLFW_KEY_F12) return key - GLFW_KEY_F1 + 112;
  // clang-format off
  constexpr std::pair<int, int> others[] = {
      {GLFW_KEY_BACKSPACE, 8}, {GLFW_KEY_TAB, 9}, {GLFW_KEY_ENTER, 13}, {GLFW_KEY_KP_ENTER, 13},
      {GLFW_KEY_LEFT_SHIFT, 16}, {GLFW_KEY_RIGHT_SHIFT, 16}, {GLFW_KEY_LEFT_CONTROL, 17},
      {GLFW_KEY_RIGHT_CONTROL, 17}, {GLFW_KEY_LEFT_ALT, 18}, {GLFW_KEY_RIGHT_ALT, 18}, {GLFW_KEY_ESCAPE, 27},
      {GLFW_KEY_PAGE_UP, 33}, {GLFW_KEY_PAGE_DOWN, 34}, {GLFW_KEY_END, 35}, {GLFW_KEY_HOME, 36},
      {GLFW_KEY_LEFT, 37}, {GLFW_KEY_UP, 38}, {GLFW_KEY_RIGHT, 39}, {GLFW_KEY_DOWN, 40}, {GLFW_KEY_INSERT, 45},
      {GLFW_KEY_DELETE, 46}, {GLFW_KEY_SEMICOLON, 186}, {GLFW_KEY_EQUAL, 187}, {GLFW_KEY_COMMA, 188},
      {GLFW_KEY_MINUS, 189}, {GLFW_KEY_PERIOD, 190}, {GLFW_KEY_SLASH, 191}, {GLFW_KEY_GRAVE_ACCENT, 192},
      {GLFW_KEY_LEFT_BRACKET, 219}, {GLFW_KEY_BACKSLASH, 220}, {GLFW_KEY_RIGHT_BRACKET, 221},
      {GLFW_KEY_APOSTROPHE, 222}};
  // clang-format on
  const auto* found = std::ranges::find(others, key, &std::pair<int, int>::first);
  return found != std::end(others) ? found->second : 0;
}

}  // namespace

Result<std::unique_ptr<Window>> Window::open(const std::string& title, VkExtent2D size) {
  if (glfwInit() != GLFW_TRUE) {
    return fail(codes::no_display, "cannot open a window (" + glfw_error() + ')');
  }
  std::uint32_t count = 0;
  if (glfwGetRequiredInstanceExtensions(&count) == nullptr) {
    glfwTerminate();
    return fail(codes::no_device, "no Vulkan driver that can draw to a window is installed");
  }
  glfwWindowHint(GLFW_CLIENT_API, GLFW_NO_API);
  glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
  GLFWwindow* window = glfwCreateWindow(static_cast<int>(size.width), static_cast<int>(size.height),
                                        title.c_str(), nullptr, nullptr);
  if (window == nullptr) {
    const std::string cause = glfw_error();
    glfwTerminate();
    return fail(codes::no_display, "cannot open a window: " + cause);
  }
  return std::unique_ptr<Window>(new Window(window));
}

Window::Window(GLFWwindow* window)
    : window_(window), recorder_(window, [this](remote::Input input) { record(std::move(input)); }) {
  listen();
  ImGui::CreateContext();
  ImGui::GetIO().IniFilename = nullptr;
  // The back end gives the size, the time, the cursor and the clipboard. Input comes through the queue.
  ImGui_ImplGlfw_InitForVulkan(window, false);
}

Window::~Window() {
  ImGui_ImplGlfw_Shutdown();
  ImGui::DestroyContext();
  glfwTerminate();
}

void Window::listen() {
  glfwSetWindowUserPointer(window_, this);
  glfwSetKeyCallback(window_, [](GLFWwindow* source, int key, int scancode, int action, int modifiers) {
    Window& self = owner_of(source);
    // In its turn, so that Ctrl+S comes after the text that was typed before it.
    if (!self.kept_) self.queue_.push_action([=, &self] { self.on_key(key, scancode, action, modifiers); });
    self.recorder_.on_key(key, scancode, action, modifiers);
  });
  glfwSetScrollCallback(
      window_, [](GLFWwindow* source, double x, double y) { owner_of(source).recorder_.on_scroll(x, y); });
  glfwSetCharCallback(window_, [](GLFWwindow* source, unsigned character) {
    owner_of(source).recorder_.on_character(character);
  });
  glfwSetCursorPosCallback(
      window_, [](GLFWwindow* source, double x, double y) { owner_of(source).recorder_.on_move(x, y); });
  glfwSetCursorEnterCallback(window_, [](GLFWwindow* source, int entered) {
    if (entered == GLFW_FALSE) owner_of(source).recorder_.on_leave();
  });
  glfwSetWindowPosCallback(window_,
                           [](GLFWwindow* source, int, int) { owner_of(source).recorder_.on_window_move(); });
  glfwSetMouseButtonCallback(window_, [](GLFWwindow* source, int button, int action, int modifiers) {
    owner_of(source).recorder_.on_button(button, action, modifiers);
  });
  glfwSetDropCallback(window_, [](GLFWwindow* source, int count, const char** paths) {
    owner_of(source).on_drop({paths, static_cast<std::size_t>(count)});
  });
  glfwSetWindowRefreshCallback(window_, [](GLFWwindow* source) { owner_of(source).damaged_ = true; });
}

void Window::record(remote::Input input) {
  using Kind = remote::Input::Kind;
  if (kept_) kept_->push_back(input);
  if (!kept_ || (input.kind != Kind::tap && input.kind != Kind::type)) queue_.push(std::move(input));
}

void Window::on_key(int key, int scancode, int action, int modifiers) {
  if (key == GLFW_KEY_UNKNOWN) return;
  held_keys_[javascript_code(key)] = action != GLFW_RELEASE;
  // It counts as down for one frame, however brief the tap.
  if (action == GLFW_PRESS) input_.keys[javascript_code(key)] = true;
  const std::optional<Shortcut> shortcut = shortcut_of(key, scancode, modifiers);
  if (shortcut && (action == GLFW_PRESS || (action == GLFW_REPEAT && shortcut == Shortcut::step)))
    input_.shortcuts.push_back(*shortcut);
}

void Window::on_drop(std::span<const char*> paths) {
  double x = 0;
  double y = 0;
  glfwGetCursorPos(window_, &x, &y);
  input_.drop.point = {static_cast<float>(x), static_cast<float>(y)};
  for (const char* path : paths) input_.drop.files.push_back(utf8_path(path));
}

DeviceDesc Window::device_desc() const {
  std::uint32_t count = 0;
  const char** extensions = glfwGetRequiredInstanceExtensions(&count);
  return {.instance_extensions = {extensions, extensions + count},
          .create_surface = [window = window_](VkInstance instance) -> Result<VkSurfaceKHR> {
            VkSurfaceKHR surface = VK_NULL_HANDLE;
            KILN_CHECK(gpu::check(glfwCreateWindowSurface(instance, window, nullptr, &surface),
                                  "draw to the window"));
            return surface;
          }};
}

void Window::handle_events(std::chrono::steady_clock::time_point deadline) {
  glfwPollEvents();
  while (glfwWindowShouldClose(window_) == GLFW_FALSE) {
    if (interrupted_) return;
    const std::chrono::duration<double> left = deadline - std::chrono::steady_clock::now();
    if (is_hidden()) {
      glfwWaitEvents();
    } else if (woken_.exchange(false) || left.count() <= 0) {
      return;
    } else {
      glfwWaitEventsTimeout(left.count());
    }
  }
  note_close_request();
}

void Window::await_events(std::chrono::steady_clock::time_point deadline) {
  const std::chrono::duration<double> left = deadline - std::chrono::steady_clock::now();
  if (!woken_.exchange(false) && !interrupted_ && left.count() > 0) glfwWaitEventsTimeout(left.count());
  glfwPollEvents();
  if (glfwWindowShouldClose(window_) == GLFW_TRUE) note_close_request();
}

void Window::note_close_request() {
  // It may stay open to ask a question, which must be seen.
  glfwSetWindowShouldClose(window_, GLFW_FALSE);
  if (is_hidden()) glfwRestoreWindow(window_);
  recorder_.on_close();
  queue_.push_action([this] { input_.wants_to_close = true; });
}

void Window::wake() {
  woken_ = true;
  glfwPostEmptyEvent();
}

void Window::interrupt() {
  interrupted_ = true;
  wake();
}

void Window::set_title(const std::string& title) { glfwSetWindowTitle(window_, title.c_str()); }

bool Window::is_hidden() const {
  return size().width == 0 || size().height == 0 || glfwGetWindowAttrib(window_, GLFW_ICONIFIED) == GLFW_TRUE;
}

VkExtent2D Window::size() const {
  int width = 0;
  int height = 0;
  glfwGetFramebufferSize(window_, &width, &height);
  return {static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(height)};
}

float Window::content_scale() const {
  float scale = 1;
  glfwGetWindowContentScale(window_, &scale, nullptr);
  return scale;
}

float Window::framebuffer_scale() const {
  int width = 0;
  glfwGetWindowSize(window_, &width, nullptr);
  return width > 0 ? static_cast<float>(size().width) / static_cast<float>(width) : 1;
}

/// On Windows each monitor has a scale of its own. The font is stretched, since its texture is made once.
void Window::follow_monitor_scale() {
  if (is_hidden()) return;
  const float scale = content_scale() / framebuffer_scale();
  if (ui_scale_ == 0) ui_scale_ = scale;
  // Sizes in whole pixels make a fractional scale waver.
  const float change = scale / ui_scale_;
  if (change > 0.95F && change < 1.05F) return;
  ui_scale_ = scale;
  ImGui::GetStyle().ScaleAllSizes(change);
  ImGui::GetIO().FontGlobalScale *= change;
}

Window::Input Window::begin_frame() {
  follow_monitor_scale();
  ImGui_ImplGlfw_NewFrame();
  queue_.feed_imgui();
  ImGui::NewFrame();

  Input input = std::exchange(input_, {});
  input.next_keystroke = [this] { return queue_.take_keystroke(); };
  input.keys |= held_keys_;
  input.keys[0] = false;
  if (ImGui::GetIO().WantTextInput) input.keys.reset();
  return input;
}

}  // namespace kiln::app
