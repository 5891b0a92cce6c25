// What Kiln costs the render thread.
#include <thread>

#include "engine/app/frames.hpp"
#include "engine/scene/scene.hpp"
#include "shadergen/base/files.hpp"
#include "tools/bench/reload/bench.hpp"
#include "tools/bench/reload/edits.hpp"

namespace kiln::bench {
namespace {

using namespace std::chrono_literals;

/// Ten saves a second, of which every fourth is structural.
void keep_saving(const std::stop_token& stop, const Setup& setup, const std::filesystem::path& file) {
  std::mt19937 random(1);
  std::string text;
  for (int save = 0; !stop.stop_requested(); ++save) {
    const std::filesystem::path& shader =
        setup.shaders[static_cast<std::size_t>(save / 4) % setup.shaders.size()];
    text = save % 4 == 0 ? with_mark(must(read_file(shader)), save) : with_number_edited(text, random);
    must(write_file(file, text));
    std::this_thread::sleep_for(100ms);
  }
}

std::string compute_shader(int number, const char* header) {
  return fmt::format(
      "#version 450\n#include \"{}\"\nlayout(binding = 0) buffer B {{ int x; }};\nvoid main() {{ x = VALUE + "
      "{}; }}\n",
      header, number);
}

/// The median of `begin_frame`, in microseconds, over frames with nothing to swap.
double idle_cost(Runtime& runtime, app::Frames& frames) {
  constexpr int calls = 1000;
  const gpu::Frame frame = must(frames.begin());
  std::vector<double> samples(101);
  for (double& sample : samples) {
    sample = milliseconds_of([&] {
      for (int call = 0; call < calls; ++call) runtime.begin_frame(frame.cmd, frame.number, frame.completed);
    });
  }
  must(frames.submit());
  return median(samples) * 1000 / calls;
}

}  // namespace

void measure_render_thread(const Setup& setup) {
  const std::filesystem::path file = setup.scratch / "saved.glsl";
  must(write_file(file, must(read_file(setup.shaders.at(0)))));
  Runtime runtime(setup.device.runtime_desc());
  const auto scene = must(scene::Scene::open(setup.device.vk(), runtime, {.input = file}));
  runtime.wait();
  const auto frames = must(app::Frames::create(setup.device, 2));

  const std::jthread saver([&](const std::stop_token& stop) { keep_saving(stop, setup, file); });
  std::vector<double> in_runtime;
  std::vector<double> in_all;
  const auto start = std::chrono::steady_clock::now();
  for (auto now = start; now < start + 30s; now = std::chrono::steady_clock::now()) {
    const gpu::Frame frame = must(frames->begin());
    in_runtime.push_back(
        milliseconds_of([&] { runtime.begin_frame(frame.cmd, frame.number, frame.completed); }));
    in_all.push_back(in_runtime.back() +
                     milliseconds_of([&] { must(scene->record(frame, {.size = setup.size})); }));
    must(frames->submit());
    std::this_thread::sleep_until(now + 4ms);
  }
  fmt::print("{} frames, {} reloads\n", in_all.size(), runtime.status(runtime.pipelines().front()).revision);
  for (const auto& [name, samples] :
       {std::pair{"begin_frame", in_runtime}, {"with the scene's recording", in_all}}) {
    fmt::print("{:<28} median {:.3f} ms, p99 {:.3f} ms, most {:.3f} ms\n", name, median(samples),
               percentile(samples, 99), percentile(samples, 100));
  }
}

void measure_scale(const Setup& setup) {
  constexpr int dependants = 10;
  Runtime runtime(setup.device.runtime_desc());
  const auto frames = must(app::Frames::create(setup.device, 1));
  must(write_file(setup.scratch / "edited.glsl", "#define VALUE 0\n"));
  must(write_file(setup.scratch / "other.glsl", "#define VALUE 0\n"));
  const auto revisions = [&] {
    std::uint64_t sum = 0;
    for (const Pipeline pipeline : runtime.pipelines()) sum += runtime.status(pipeline).revision;
    return sum;
  };

  fmt::print("pipelines  idle frame (us)  rebuilt by editing a header that {} include  (ms)\n", dependants);
  for (int loaded = 0; const int count : {10, 100, 1000}) {
    for (; loaded < count; ++loaded) {
      const std::filesystem::path file = setup.scratch / fmt::format("{}.comp", loaded);
      must(write_file(file, compute_shader(loaded, loaded < dependants ? "edited.glsl" : "other.glsl")));
      (void)runtime.compute(file);
    }
    runtime.wait();
    const double idle = idle_cost(runtime, *frames);
    const std::uint64_t before = revisions();
    const double edit = milliseconds_of([&] {
      must(write_file(setup.scratch / "edited.glsl", fmt::format("#define VALUE {}\n", count)));
      for (const std::uint64_t seen = runtime.status(runtime.pipelines().front()).revision;
           runtime.status(runtime.pipelines().front()).revision == seen;)
        runtime.wait();
    });
    fmt::print("{:>9}  {:>15.3f}  {:>44}  {:.1f}\n", count, idle, revisions() - before, edit);
  }
}

}  // namespace kiln::bench
