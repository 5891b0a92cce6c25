#include "engine/app/window.hpp"

// After Vulkan's header, so that it declares its Vulkan functions.
#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <imgui.h>
#include <imgui_impl_glfw.h>

namespace kiln::app {
namespace {

std::string glfw_error() {
  const char* description = nullptr;
  glfwGetError(&description);
  return description != nullptr ? description : "GLFW gave no reason";
}

}  // namespace

Result<std::unique_ptr<Window>> Window::open(const std::string& title, VkExtent2D size) {
  if (glfwInit() != GLFW_TRUE) {
    return fail("no-display", "cannot open a window (" + glfw_error() + "); `kiln render` needs no display");
  }
  std::uint32_t count = 0;
  if (glfwGetRequiredInstanceExtensions(&count) == nullptr) {
    glfwTerminate();
    return fail("no-device", "no Vulkan driver that can draw to a window is installed");
  }
  glfwWindowHint(GLFW_CLIENT_API, GLFW_NO_API);
  GLFWwindow* window = glfwCreateWindow(static_cast<int>(size.width), static_cast<int>(size.height),
                                        title.c_str(), nullptr, nullptr);
  if (window == nullptr) {
    const std::string cause = glfw_error();
    glfwTerminate();
    return fail("no-display", "cannot open a window: " + cause);
  }
  return std::unique_ptr<Window>(new Window(window));
}

Window::Window(GLFWwindow* window) : window_(window) {
  // Set first, since ImGui's callbacks pass events on to those that they replace.
  glfwSetWindowUserPointer(window, &input_);
  glfwSetKeyCallback(window, [](GLFWwindow* source, int key, int /*scancode*/, int action, int modifiers) {
    if (action != GLFW_PRESS) return;
    Input& input = *static_cast<Input*>(glfwGetWindowUserPointer(source));
    input.toggle_inspector ^= key == GLFW_KEY_F1;
    input.save |= key == GLFW_KEY_S && (modifiers & GLFW_MOD_CONTROL) != 0;
  });
  glfwSetScrollCallback(window, [](GLFWwindow* source, double /*x*/, double y) {
    static_cast<Input*>(glfwGetWindowUserPointer(source))->pointer.scroll += static_cast<float>(y);
  });

  ImGui::CreateContext();
  ImGui::GetIO().IniFilename = nullptr;
  ImGui_ImplGlfw_InitForVulkan(window, true);
}

Window::~Window() {
  ImGui_ImplGlfw_Shutdown();
  ImGui::DestroyContext();
  glfwTerminate();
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

bool Window::handle_events(std::chrono::steady_clock::time_point deadline) {
  glfwPollEvents();
  while (glfwWindowShouldClose(window_) == GLFW_FALSE) {
    const std::chrono::duration<double> left = deadline - std::chrono::steady_clock::now();
    if (is_hidden()) {
      glfwWaitEvents();
    } else if (woken_.exchange(false) || left.count() <= 0) {
      return true;
    } else {
      glfwWaitEventsTimeout(left.count());
    }
  }
  return false;
}

void Window::wake() {
  woken_ = true;
  glfwPostEmptyEvent();
}

bool Window::is_hidden() const {
  return size().width == 0 || size().height == 0 || glfwGetWindowAttrib(window_, GLFW_ICONIFIED) == GLFW_TRUE;
}

VkExtent2D Window::size() const {
  int width = 0;
  int height = 0;
  glfwGetFramebufferSize(window_, &width, &height);
  return {static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(height)};
}

Window::Input Window::begin_frame() {
  ImGui_ImplGlfw_NewFrame();
  ImGui::NewFrame();

  const ImGuiIO& io = ImGui::GetIO();
  if (ImGui::IsMousePosValid()) {
    input_.pointer.x = io.MousePos.x * io.DisplayFramebufferScale.x;
    input_.pointer.y = io.MousePos.y * io.DisplayFramebufferScale.y;
  }
  input_.pointer.pressed = io.MouseDown[ImGuiMouseButton_Left] && !io.WantCaptureMouse;
  if (io.WantCaptureMouse) input_.pointer.scroll = 0;
  return std::exchange(input_, {.pointer = {.x = input_.pointer.x, .y = input_.pointer.y}});
}

}  // namespace kiln::app
