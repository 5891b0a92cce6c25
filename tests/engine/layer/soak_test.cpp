#include <array>

#include <malloc.h>

#include "tests/engine/layer/program.hpp"

namespace kiln::attach_test {
namespace {

namespace fs = std::filesystem;

struct Usage {
  std::ptrdiff_t threads = std::distance(fs::directory_iterator("/proc/self/task"), {});
  std::ptrdiff_t files = std::distance(fs::directory_iterator("/proc/self/fd"), {});
  /// 0 under a sanitizer, which has a leak check of its own.
  std::size_t heap = mallinfo2().uordblks + mallinfo2().hblkhd;
};

/// Most saves edit a number. Others edit the code, break it, or undo all edits.
TEST(Soak, AThousandSavesLeaveNothingBehind) {
  Program program;
  const std::array code{program.build(compute_stage)};
  Gpu gpu(program.instance());
  const auto frame = recorded_once(gpu, make_compute(gpu, code));
  ASSERT_TRUE(program.says("a.comp: note: followed"));
  const int alive = program.spy.alive;

  const auto save_many = [&](int first, int last) {
    for (int save = first; save < last && !testing::Test::HasFailure(); ++save) {
      const bool is_doubled = save / 25 % 2 == 0;
      if (save % 10 == 3) program.save(compute_stage, "return misspelt;");
      if (save % 100 == 50) program.save(compute_stage, first_body);
      program.save(compute_stage,
                   "float x = " + std::to_string(save) + ".25; return " + (is_doubled ? "x + x;" : "x;"));
      EXPECT_TRUE(program.shows(frame, (static_cast<float>(save) + 0.25F) * (is_doubled ? 2 : 1)));
      // The replay, the pipelines and the fences of the last few saves.
      EXPECT_TRUE(eventually([&] { return program.spy.alive < alive + 64; }));
    }
    program.save(compute_stage, first_body);
    EXPECT_TRUE(program.shows(frame, first_term));
    // A replay is let go at its command buffer's next submission.
    EXPECT_TRUE(eventually([&] { return frame() == first_term && program.spy.alive == alive; }));
    return Usage();
  };
  const Usage warm = save_many(0, 200);
  const Usage soaked = save_many(200, 1000);
  EXPECT_EQ(soaked.threads, warm.threads);
  EXPECT_EQ(soaked.files, warm.files);
  EXPECT_LE(soaked.heap, warm.heap + (1 << 20)) << "it was " << warm.heap;
}

}  // namespace
}  // namespace kiln::attach_test
