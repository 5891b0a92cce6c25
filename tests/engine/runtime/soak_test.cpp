// Good, broken and layout-changing saves, with frames in flight. KILN_SOAK_SAVES sets how many.
#include <cstdlib>
#include <random>
#include <thread>

#include <malloc.h>

#include "shadergen/base/files.hpp"
#include "tests/engine/runtime/host.hpp"

namespace kiln::test {
namespace {

namespace fs = std::filesystem;

constexpr std::chrono::milliseconds rest(5);

struct Usage {
  int objects = driver_calls().objects;
  std::ptrdiff_t threads = std::distance(fs::directory_iterator("/proc/self/task"), {});
  std::ptrdiff_t files = std::distance(fs::directory_iterator("/proc/self/fd"), {});
  /// 0 under a sanitizer, which has a leak check of its own.
  std::size_t heap = mallinfo2().uordblks + mallinfo2().hblkhd;
};

class Soak : public testing::Test {
 protected:
  /// Ends on the same text every time, so that what is in use can be compared.
  Usage save_many(int saves) {
    for (int i = 0; i < saves; ++i) {
      save_something(std::to_string(i) + ".0");
      for (auto frames = random_() % 4; frames > 0; --frames) {
        host_.draw(pipeline_);
        std::this_thread::sleep_for(std::chrono::milliseconds(random_() % 4));
      }
    }
    const std::string last = std::to_string(-saves) + ".0";
    host_.dir.write("value.glsl", "#define VALUE " + last + "\n");
    host_.dir.write("a.frag", red_shader("VALUE", "#include \"value.glsl\""));
    EXPECT_TRUE(host_.shows(pipeline_, std::stof(last)));
    // The second file's save may be heard late, and the plain pipeline is due back only a while after that.
    for (int round = 0; round < 4; ++round) {
      std::this_thread::sleep_for(2 * rest);
      host_.settle(pipeline_);
    }
    EXPECT_EQ(host_.red(pipeline_), std::stof(last));
    host_.log = Diagnostics();
    return {};
  }

  void save_something(const std::string& number) {
    const std::string include = "#include \"value.glsl\"\n";
    const std::string block = "layout(set = " + std::to_string(random_() % 3) +
                              ", binding = " + std::to_string(random_() % 50) +
                              ") uniform U { float unused; };";
    const std::pair<const char*, std::string> saves[] = {
        {"a.frag", red_shader("VALUE + gl_FragCoord.x * " + number, include)},
        {"a.frag", red_shader("sin(gl_FragCoord.y + " + number + ")")},
        {"a.frag", red_shader("VALUE", include + block)},
        {"a.frag", red_shader("broken")},
        {"value.glsl", "#define VALUE " + number + "\n"},
        {"value.glsl", "#define VALUE " + number + "\n"},
    };
    const auto& [name, text] = saves[random_() % std::size(saves)];
    if (random_() % 2 == 0) {
      host_.dir.write(name, text);
    } else {
      must(write_file(host_.dir / name, text));
    }
  }

  std::mt19937 random_{5};
  Host host_{[](RuntimeDesc& desc) {
    desc.numbers_rest = rest;
    desc.loop_budget = 1000;
  }};
  Pipeline pipeline_ = host_.load("a.frag", red_shader("0.0"));
};

TEST_F(Soak, NothingGrowsAndTheLastSaveIsShown) {
  const char* wanted = std::getenv("KILN_SOAK_SAVES");
  const int saves = wanted != nullptr ? std::stoi(wanted) : 150;
  const Usage warm = save_many(saves / 5);
  const Usage end = save_many(saves);
  EXPECT_EQ(end.objects, warm.objects);
  EXPECT_EQ(end.threads, warm.threads);
  EXPECT_EQ(end.files, warm.files);
  constexpr std::size_t slack = 4 << 20;
  EXPECT_LE(end.heap, warm.heap + slack);
  RecordProperty("heap_before", std::to_string(warm.heap));
  RecordProperty("heap_after", std::to_string(end.heap));
  RecordProperty("swaps", std::to_string(host_.status(pipeline_).revision));
}

}  // namespace
}  // namespace kiln::test
