// From the start of a save to the end of the first frame that shows it.
#include <map>
#include <semaphore>

#include "shadergen/base/files.hpp"
#include "tools/bench/reload/edits.hpp"
#include "tools/bench/reload/peers.hpp"

namespace kiln::bench {
namespace {

constexpr int number_edits_per_shader = 5;

class LatencyRun {
 public:
  explicit LatencyRun(const Setup& setup)
      : canvas_(setup),
        peers_(setup, canvas_),
        runtime_(describe(setup)),
        file_(setup.scratch / "kiln.glsl") {}

  void measure(const std::string& source) {
    // Throws before anything is recorded if the shader needs more than the peers' plain wrapper.
    peers_.with_glslang(marked(source));
    must(write_file(file_, marked(source)));
    pipeline_ = canvas_.load(runtime_, file_);
    rest();

    const double glslc = record("(a) glslc, new pipeline", peers_.with_glslc(marked(source)));
    const double glslang = record("(b) warm glslang, new pipeline", peers_.with_glslang(marked(source)));
    std::string text = marked(source);
    const double structural = record("Kiln, structural edit", save(text));
    for (const StepTime& step : status().steps) {
      record("    its step: " + step.step, std::chrono::duration<double, std::milli>(step.duration).count());
    }
    record("longest frame while the twin warms", rest());
    record("plain frame", milliseconds_of([&] { canvas_.draw(runtime_, pipeline_); }));
    ratios_["structural edit / (b)"].push_back(structural / glslang);
    ratios_["(a) / structural edit"].push_back(glslc / structural);

    for (int edit = 0; edit < number_edits_per_shader; ++edit) {
      const double number = save_number_edit(text);
      if (number == 0) break;
      record(edit == 0 ? "Kiln, first number edit after warming" : "Kiln, later number edits", number);
      ratios_["(b) / number edit"].push_back(glslang / record("Kiln, number edit", number));
      roads_[status().road] += 1;
      if (status().road == Road::full) rest();
    }

    const std::string fresh = marked(source);
    save(fresh);
    // Only the first attempt meets a cold twin.
    const double cold = save(with_number_edited(fresh, random_));
    if (changed_code()) record("Kiln, number edit at once after a structural one", cold);
    runtime_.remove(pipeline_);
  }

  void print() {
    fmt::print("{:<52}{:>7}{:>10}{:>10}\n", "milliseconds", "count", "median", "p95");
    for (const auto& [name, samples] : times_) print_row(name, samples);
    fmt::print("ratios, shader by shader\n");
    for (const auto& [name, samples] : ratios_) print_row(name, samples);
    fmt::print("number edits that needed no pipeline: {} of {}\n", roads_[Road::numbers],
               roads_[Road::numbers] + roads_[Road::full]);
  }

 private:
  RuntimeDesc describe(const Setup& setup) {
    RuntimeDesc desc = setup.device.runtime_desc();
    desc.use_spare_set = true;
    desc.wake = [this] { ready_.release(); };
    desc.numbers_rest = std::chrono::hours(1);
    return desc;
  }

  static void print_row(const std::string& name, const std::vector<double>& samples) {
    fmt::print("{:<52}{:>7}{:>10.2f}{:>10.2f}\n", name, samples.size(), median(samples),
               percentile(samples, 95));
  }

  std::string marked(const std::string& source) { return with_mark(source, ++mark_); }
  [[nodiscard]] const PipelineStatus& status() const { return runtime_.status(pipeline_); }
  [[nodiscard]] bool changed_code() const {
    return status().road != Road::unchanged && !has_errors(status().diagnostics);
  }

  double record(const std::string& name, double milliseconds) {
    auto row = std::ranges::find(times_, name, &Row::first);
    if (row == times_.end()) row = times_.insert(row, {name, {}});
    return row->second.emplace_back(milliseconds);
  }

  /// Like the peers, it draws only when there is something new.
  double save(const std::string& text) {
    while (ready_.try_acquire()) {
    }
    return milliseconds_of([&] {
      must(write_file(file_, text));
      ready_.acquire();
      canvas_.draw(runtime_, pipeline_);
    });
  }

  /// Literals in comments or dead code would flatter Kiln, so edits that change nothing are not counted.
  /// Returns 0 if no other is found.
  double save_number_edit(std::string& text) {
    for (int attempt = 0; attempt < 20; ++attempt) {
      text = with_number_edited(text, random_);
      const double milliseconds = save(text);
      if (changed_code()) return milliseconds;
    }
    return 0;
  }

  /// Lets the twin be built and warmed, and returns the longest frame meanwhile.
  double rest() {
    double longest = 0;
    for (int frame = 0; frame < 4; ++frame) {
      longest = std::max(longest, milliseconds_of([&] { canvas_.draw(runtime_, pipeline_); }));
      runtime_.wait();
    }
    return longest;
  }

  using Row = std::pair<std::string, std::vector<double>>;

  Canvas canvas_;
  Peers peers_;
  std::counting_semaphore<> ready_{0};
  Runtime runtime_;
  std::filesystem::path file_;
  Pipeline pipeline_;
  std::mt19937 random_{1};
  int mark_ = 100'000;
  std::vector<Row> times_;
  std::map<std::string, std::vector<double>> ratios_;
  std::map<Road, int> roads_;
};

}  // namespace

void measure_latency(const Setup& setup) {
  LatencyRun run(setup);
  for (const std::filesystem::path& shader : setup.shaders) {
    try {
      run.measure(must(read_file(shader)));
    } catch (const std::runtime_error& error) {
      const std::string_view cause = error.what();
      fmt::print("left out: {}: {}\n", shader.filename().string(), cause.substr(0, cause.find('\n')));
    }
  }
  run.print();
}

}  // namespace kiln::bench
