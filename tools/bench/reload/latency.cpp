// From the start of a save to the end of the first frame that shows it.
#include <cmath>
#include <future>
#include <map>
#include <semaphore>
#include <thread>

#include <fmt/core.h>

#include "tools/bench/reload/peers.hpp"

namespace kiln::bench {
namespace {

using Clock = std::chrono::steady_clock;
using Milliseconds = std::chrono::duration<double, std::milli>;

constexpr int number_edits_per_shader = 5;
/// Just past the default `numbers_rest`, so that the edit meets whatever that sets going.
constexpr std::chrono::milliseconds persons_pause{2200};
constexpr std::chrono::microseconds frame_interval{16'667};

namespace row {
constexpr const char* glslc = "(a) glslc, new pipeline";
constexpr const char* glslang = "(b) warm glslang, new pipeline";
constexpr const char* compile = "    its compile alone";
constexpr const char* libraries = "(c) warm glslang, pipeline libraries";
constexpr const char* structural = "Kiln, structural edit";
constexpr const char* any_number = "Kiln, any number edit";
constexpr const char* number = "Kiln, number edit that needs no pipeline";
constexpr const char* ready = "    from hearing of it to ready for begin_frame";
constexpr const char* constant = "Kiln, number edit that needs a pipeline";
constexpr const char* cold = "Kiln, number edit at once after a structural one";
constexpr const char* paced = "Kiln, number edit 2.2 s after the last, no pipeline";
constexpr const char* paced_constant = "Kiln, number edit 2.2 s after the last, with a pipeline";
constexpr const char* frame = "a plain frame, by (b)";
constexpr const char* edited_frame = "Kiln's frame just after a structural edit";
constexpr const char* rested_frame = "Kiln's frame once edits have rested";
constexpr const char* longest_frame = "Kiln's longest frame between edits";
}  // namespace row

/// Named lists of samples, in the order of their first.
class Table {
 public:
  void add(const std::string& name, double sample) {
    auto found = std::ranges::find(rows_, name, &Row::first);
    if (found == rows_.end()) found = rows_.insert(found, {name, {}});
    found->second.push_back(sample);
  }
  void add(const Table& other) {
    for (const auto& [name, samples] : other.rows_) {
      for (const double sample : samples) add(name, sample);
    }
  }
  /// Not a number, if there is no sample.
  [[nodiscard]] double median_of(const std::string& name) const {
    const auto found = std::ranges::find(rows_, name, &Row::first);
    return found != rows_.end() ? median(found->second) : NAN;
  }
  void print(std::string_view heading) const {
    fmt::print("{:<56}{:>7}{:>10}{:>10}\n", heading, "count", "median", "p95");
    for (const auto& [name, samples] : rows_) {
      fmt::print("{:<56}{:>7}{:>10.2f}{:>10.2f}\n", name, samples.size(), median(samples),
                 percentile(samples, 95));
    }
  }

 private:
  using Row = std::pair<std::string, std::vector<double>>;
  std::vector<Row> rows_;
};

/// One shader's edits, by the peers and by a runtime with default settings.
class ShaderRun {
 public:
  ShaderRun(const Setup& setup, Canvas& canvas, const std::filesystem::path& shader)
      : canvas_(canvas),
        copy_(shader, setup.scratch / shader.stem()),
        peers_(setup, canvas, copy_.is_shadertoy()),
        runtime_(describe(setup)),
        // A CPU device takes so long over each that one tells enough.
        rounds_(setup.device.vk().properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU ? 1 : 3) {}

  void measure() {
    // The first of each warms it up, and throws if the shader needs more than the peers' plain wrapper.
    if (!peers_.with_glslang_and_libraries(copy_.structural_edit()))
      peers_.with_glslang(copy_.structural_edit());
    copy_.structural_edit().save();
    pipeline_ = canvas_.load(runtime_, copy_.file());
    draw();
    settle();

    times.add(row::glslc, peers_.with_glslc(copy_.structural_edit()).to_pixel);
    for (int round = 0; round < rounds_; ++round) {
      measure_peers();
      measure_structural_edit();
    }
    measure_number_edits();
    for (int round = 0; round < rounds_; ++round) measure_cold_edit();
    measure_paced_edit();
  }

  Table times;
  Table steps;
  std::map<Road, int> roads;

 private:
  RuntimeDesc describe(const Setup& setup) {
    RuntimeDesc desc = setup.device.runtime_desc();
    desc.use_spare_set = true;
    desc.wake = [this] { ready_.release(); };
    return desc;
  }

  void measure_peers() {
    const Peers::Times whole = peers_.with_glslang(copy_.structural_edit());
    times.add(row::glslang, whole.to_pixel);
    times.add(row::compile, whole.compile);
    time_frames(row::frame, [&] { peers_.draw(); });
    if (const auto linked = peers_.with_glslang_and_libraries(copy_.structural_edit()))
      times.add(row::libraries, linked->to_pixel);
  }

  void measure_structural_edit() {
    times.add(row::structural, show(copy_.structural_edit()));
    if (status().road != Road::full) throw std::runtime_error("its structural edit built no pipeline");
    add_steps("structural edit: ");
    settle();
    time_frames(row::edited_frame, [&] { draw(); });
  }

  void measure_number_edits() {
    for (int made = 0; made < number_edits_per_shader; ++made) {
      const std::optional<Edit> edit = copy_.number_edit(random_);
      if (!edit) return;
      const double to_pixel = show(*edit);
      const bool needed_pipeline = status().road == Road::full;
      times.add(row::any_number, to_pixel);
      times.add(needed_pipeline ? row::constant : row::number, to_pixel);
      if (!needed_pipeline) times.add(row::ready, add_steps("number edit: "));
      ++roads[status().road];
      settle();
    }
  }

  void measure_cold_edit() {
    const Edit structural = copy_.structural_edit();
    const std::optional<Edit> number = copy_.number_edit(random_);
    show(structural);
    if (number) times.add(row::cold, show(*number));
    settle();
  }

  /// Frames go on at 60 Hz, and the save comes when it is due, whatever they are doing.
  void measure_paced_edit() {
    const std::optional<Edit> first = copy_.number_edit(random_);
    const std::optional<Edit> second = copy_.number_edit(random_);
    if (!first || !second) return;
    show(*first);
    const Clock::time_point due = Clock::now() + persons_pause;
    std::future<Clock::time_point> saved_at = std::async(std::launch::async, [&] {
      std::this_thread::sleep_until(due);
      const Clock::time_point start = Clock::now();
      second->save();
      return start;
    });
    double rested_frame = 0;
    Clock::time_point next = Clock::now();
    for (const std::uint64_t before = status().revision; status().revision == before;) {
      if (ready_.try_acquire_until(next)) check_compiled();
      next = Clock::now() + frame_interval;
      const double frame = milliseconds_of([&] { draw(); });
      if (status().revision == before) longest_frame_ = std::max(longest_frame_, rested_frame = frame);
    }
    const Clock::time_point shown_at = Clock::now();
    times.add(status().road == Road::full ? row::paced_constant : row::paced,
              Milliseconds(shown_at - saved_at.get()).count());
    times.add(row::rested_frame, rested_frame);
    times.add(row::longest_frame, longest_frame_);
  }

  [[nodiscard]] const PipelineStatus& status() const { return runtime_.status(pipeline_); }
  void draw() { canvas_.draw(runtime_, pipeline_); }

  void check_compiled() const {
    if (has_errors(status().diagnostics)) throw std::runtime_error(to_string(status().diagnostics));
  }

  /// Like the peers, it draws only when there is something new.
  double show(const Edit& edit) {
    while (ready_.try_acquire()) {
    }
    return milliseconds_of([&, before = status().revision] {
      edit.save();
      for (; status().revision == before; check_compiled()) {
        ready_.acquire();
        draw();
      }
    });
  }

  /// Returns the sum of those up to `begin_frame`.
  double add_steps(const std::string& prefix) {
    double sum = 0;
    for (const StepTime& step : status().steps) {
      steps.add(prefix + step.step, Milliseconds(step.duration).count());
      if (step.step != "wait for a frame") sum += Milliseconds(step.duration).count();
    }
    return sum;
  }

  void time_frames(const char* name, const auto& draw_one) {
    for (int frame = 0; frame < 3; ++frame) times.add(name, milliseconds_of(draw_one));
  }

  /// Draws frames until the work in the background is done.
  void settle() {
    for (int frame = 0; frame < 4; ++frame) {
      longest_frame_ = std::max(longest_frame_, milliseconds_of([&] { draw(); }));
      runtime_.wait();
    }
  }

  Canvas& canvas_;
  ShaderCopy copy_;
  Peers peers_;
  std::counting_semaphore<> ready_{0};
  Runtime runtime_;
  int rounds_;
  Pipeline pipeline_;
  std::mt19937 random_{1};
  double longest_frame_ = 0;
};

void add_ratios(const Table& times, Table& ratios) {
  const auto add = [&](const char* name, double value) {
    if (!std::isnan(value)) ratios.add(name, value);
  };
  const auto of = [&](const char* name) { return times.median_of(name); };
  add("(a) / structural edit", of(row::glslc) / of(row::structural));
  add("(b) / structural edit", of(row::glslang) / of(row::structural));
  add("(c) / structural edit", of(row::libraries) / of(row::structural));
  add("(b) / any number edit", of(row::glslang) / of(row::any_number));
  add("(b) / number edit that needs no pipeline", of(row::glslang) / of(row::number));
  add("    (b)'s compile / its time to ready for begin_frame", of(row::compile) / of(row::ready));
  add("    its time less a plain frame, in ms", of(row::number) - of(row::frame));
  add("number edit at once / structural edit", of(row::cold) / of(row::structural));
  add("frame just after a structural edit / plain frame", of(row::edited_frame) / of(row::frame));
  add("longest frame between edits / plain frame", of(row::longest_frame) / of(row::frame));
}

void print_shader(const std::filesystem::path& shader, const Table& times) {
  for (const char* name : {row::glslang, row::libraries, row::structural, row::number, row::ready, row::cold,
                           row::paced, row::frame})
    fmt::print("{:>10.2f}", times.median_of(name));
  fmt::print("  {}\n", shader.filename().string());
}

void measure_set(const Setup& setup, std::string_view title, std::span<const std::filesystem::path> shaders) {
  if (shaders.empty()) return;
  fmt::print("\n{}\n", title);
  if (setup.lists_each) {
    for (const char* name : {"(b)", "(c)", "structural", "number", "ready", "at once", "2.2 s", "frame"})
      fmt::print("{:>10}", name);
    fmt::print("\n");
  }
  Canvas canvas(setup);
  Table times;
  Table steps;
  Table ratios;
  std::map<Road, int> roads;
  for (const std::filesystem::path& shader : shaders) {
    try_shader(shader, [&] {
      canvas.suit(shader);
      ShaderRun run(setup, canvas, shader);
      run.measure();
      times.add(run.times);
      steps.add(run.steps);
      add_ratios(run.times, ratios);
      for (const auto& [road, count] : run.roads) roads[road] += count;
      if (setup.lists_each) print_shader(shader, run.times);
    });
  }
  times.print("milliseconds");
  steps.print("Kiln's steps, in milliseconds");
  ratios.print("shader by shader");
  fmt::print("number edits that needed no pipeline: {} of {}\n", roads[Road::numbers],
             roads[Road::numbers] + roads[Road::full]);
}

}  // namespace

void measure_latency(const Setup& setup) {
  measure_set(setup, "Shadertoy shaders", setup.shaders);
  measure_set(setup, "Other fragment shaders", setup.fragment_shaders);
}

}  // namespace kiln::bench
