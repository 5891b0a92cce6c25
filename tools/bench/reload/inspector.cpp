// What the inspector costs a frame, with many modules loaded and a large buffer to show.
#include <algorithm>

#include <fmt/core.h>
#include <imgui_internal.h>

#include "engine/ui/inspector/panels.hpp"
#include "shadergen/base/files.hpp"
#include "tools/bench/reload/bench.hpp"

namespace kiln::bench {

void measure_inspector(const Setup& setup) {
  constexpr int modules = 1000;
  constexpr std::uint64_t rows = 1'000'000;
  Runtime runtime(setup.device.runtime_desc());
  const auto longest = std::ranges::max(setup.shaders, {}, [](const auto& file) { return file_size(file); });
  (void)runtime.graphics({.stages = {longest}, .colour_formats = {VK_FORMAT_R8G8B8A8_UNORM}});
  const std::filesystem::path file = setup.scratch / "many.comp";
  must(write_file(file,
                  "#version 450\nstruct P { vec3 at; float age; vec3 speed; uint seed; };\n"
                  "layout(binding = 0) buffer B { P p[]; };\nvoid main() { p[N].age = 0; }\n"));
  for (int number = 1; number < modules; ++number)
    (void)runtime.compute(file, {.defines = {{"N", std::to_string(number)}}});
  runtime.wait();

  const std::span<const Member> members =
      runtime.status(runtime.pipelines().back()).shaders[0].reflection.bindings[0].members;
  const InspectorHost host{.images = {{"picture", "rgba8", {1920, 1080, 1}}},
                           .buffers = {{"B", members, rows * members[0].array[0].stride}},
                           .show_image = [](auto&&...) { return InspectorHost::Picture{}; },
                           .read_buffer =
                               [](const auto&, std::uint64_t, std::span<std::byte> bytes) {
                                 std::ranges::fill(bytes, std::byte{0x3E});
                                 return true;
                               }};
  ImGuiContext& imgui = *ImGui::CreateContext();
  imgui.IO.IniFilename = nullptr;
  imgui.IO.DisplaySize = {static_cast<float>(setup.size.width), static_cast<float>(setup.size.height)};
  imgui.IO.Fonts->Build();
  const auto frame_cost = [&] {
    std::vector<double> samples(301);
    for (double& sample : samples) {
      sample = milliseconds_of([&] {
        ImGui::NewFrame();
        draw_inspector(runtime, host);
        ImGui::Render();
      });
    }
    return std::pair(median(samples), percentile(samples, 99));
  };

  inspector::UiState& memory = inspector::memory_of(runtime);
  memory.code.set_open = true;
  memory.code.beside = 1;
  memory.search.filter = ImGuiTextFilter("ok");
  frame_cost();
  fmt::print("{} modules, a search that all match, and {} open beside its SPIR-V\n",
             runtime.pipelines().size(), longest.filename().string());
  ImGuiTabBar& bar = *imgui.TabBars.GetByIndex(0);
  for (int tab = 0; tab < bar.Tabs.size(); ++tab) {
    bar.NextSelectedTabId = bar.Tabs[tab].ID;
    const auto [typical, worst] = frame_cost();
    fmt::print("{:<12} median {:.3f} ms, p99 {:.3f} ms\n", &bar.TabsNames.Buf[bar.Tabs[tab].NameOffset],
               typical, worst);
  }
  ImGui::DestroyContext();
}

}  // namespace kiln::bench
