// The layer changes nothing about the program's process, and the program goes on whatever happens to Kiln.
#include <algorithm>
#include <array>
#include <cfenv>
#include <csignal>
#include <fstream>
#include <set>

#include <sys/wait.h>
#include <unistd.h>

#include "tests/engine/layer/program.hpp"

namespace {

/// This thread's allocations that will succeed before one fails. None fails while it is negative.
thread_local int allocations_left = -1;
/// The driver could not take it.
thread_local const std::atomic<bool>* is_in_driver = nullptr;

[[maybe_unused]] void* allocate_unless_due(std::size_t size) {
  const bool counts = allocations_left >= 0 && !*is_in_driver;
  void* memory = counts && allocations_left-- == 0 ? nullptr : std::malloc(size);
  if (memory == nullptr) throw std::bad_alloc();
  return memory;
}

}  // namespace

// A sanitizer has to see both ends of an allocation, and has operators that this would leave unreplaced.
#if !KILN_SANITIZED
void* operator new(std::size_t size) { return allocate_unless_due(size); }
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t /*size*/) noexcept { std::free(memory); }
#endif

namespace kiln::attach_test {
namespace {

namespace fs = std::filesystem;

std::set<fs::path> threads_now() { return {fs::directory_iterator("/proc/self/task"), {}}; }

bool blocks(const fs::path& thread, int signal) {
  std::ifstream status(thread / "status");
  std::string word;
  while (status >> word && word != "SigBlk:") {
  }
  std::uint64_t mask = 0;
  return !(status >> std::hex >> mask) || (mask >> (signal - 1) & 1) != 0;
}

/// How a child that runs it ended, as from waitpid.
int status_of_child(const std::function<void()>& work) {
  std::fflush(nullptr);
  const pid_t child = fork();
  if (child == 0) {
    alarm(60);
    work();
  }
  int status = 0;
  waitpid(child, &status, 0);
  return status;
}

constexpr std::array usual_signals{SIGINT, SIGTERM, SIGCHLD, SIGPIPE, SIGUSR1, SIGALRM};

/// For each of those, after an edit: its handler, and how many threads may receive it.
std::vector<std::pair<void (*)(int), std::ptrdiff_t>> signal_state(bool is_attached) {
  // The validation layer starts threads as it needs them.
  Program program({.is_attached = is_attached, .validates = false});
  const std::array code{program.build(compute_stage)};
  Gpu gpu(program.instance());
  const auto frame = recorded_anew(gpu, make_compute(gpu, code));
  program.save(compute_stage, "return 4.0;");
  EXPECT_TRUE(program.shows(frame, is_attached ? 4 : first_term));

  std::vector<std::pair<void (*)(int), std::ptrdiff_t>> state;
  for (const int signal : usual_signals) {
    struct sigaction action{};
    sigaction(signal, nullptr, &action);
    const auto may_receive = [&](const fs::path& thread) { return !blocks(thread, signal); };
    state.emplace_back(action.sa_handler, std::ranges::count_if(threads_now(), may_receive));
  }
  return state;
}

TEST(Guest, KilnsThreadsTakeNoSignalsAndItSetsNoHandler) {
  const auto bare = signal_state(false);
  EXPECT_EQ(signal_state(true), bare);
}

TEST(Guest, EditsAreCompiledWithoutTheProgramsFloatingPointModes) {
  Program program;
  const std::array code{program.build(compute_stage)};
  const Instance& instance = program.instance();
  std::fesetround(FE_DOWNWARD);
  Gpu gpu(instance);
  const int rounding = std::fegetround();
  std::fesetround(FE_TONEAREST);
  EXPECT_EQ(rounding, FE_DOWNWARD);

  const auto frame = recorded_anew(gpu, make_compute(gpu, code));
  program.save(compute_stage, "return 0.1;");
  ASSERT_TRUE(program.says("reloaded"));
  EXPECT_EQ(frame(), 0.1F);
}

TEST(Guest, InstancesComeAndGoWithoutLeavingThreads) {
  Program program;
  const std::array code{program.build(compute_stage)};
  program.save(compute_stage, "return 4.0;");
  const std::size_t threads = threads_now().size();
  for (int run = 0; run < 3; ++run) {
    {
      Gpu gpu(program.instance());
      EXPECT_TRUE(program.shows(recorded_anew(gpu, make_compute(gpu, code)), 4));
    }
    program.restart();
    EXPECT_TRUE(eventually([&] { return threads_now().size() == threads; }));
  }
}

TEST(Guest, TheProgramSeesNoneOfWhatKilnEnables) {
  // These are in read-only memory.
  static constexpr VkPhysicalDeviceBufferDeviceAddressFeatures addresses{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_BUFFER_DEVICE_ADDRESS_FEATURES};
  static constexpr VkPhysicalDeviceFeatures2 features{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2,
      .pNext = const_cast<VkPhysicalDeviceBufferDeviceAddressFeatures*>(&addresses)};
  Program program({.api_version = VK_API_VERSION_1_1});
  const Gpu gpu(program.instance(), {}, &features);
  EXPECT_EQ(vkGetDeviceProcAddr(gpu.device, "vkGetBufferDeviceAddressKHR"), nullptr);
}

TEST(Guest, AProgramMayExitInTheMiddleOfAReload) {
  Program program({.validates = false});
  const std::array code{program.build(compute_stage)};
  const int status = status_of_child([&] {
    Gpu gpu(program.instance());
    const auto frame = recorded_anew(gpu, make_compute(gpu, code));
    program.save(compute_stage, "return 4.0;");
    if (!program.shows(frame, 4)) _exit(1);
    program.save(compute_stage, "float x = 2.0; return x * x * x;");
    std::exit(7);
  });
  EXPECT_EQ(status, 7 << 8);
}

TEST(Guest, AnExitHandlerMayDestroyTheDevice) {
  Program program({.validates = false});
  const std::array code{program.build(compute_stage)};
  const int status = status_of_child([&] {
    static Gpu* gpu = nullptr;
    const Instance& instance = program.instance();
    std::atexit([] { delete gpu; });
    gpu = new Gpu(instance);
    program.save(compute_stage, "return 4.0;");
    std::exit(program.shows(recorded_anew(*gpu, make_compute(*gpu, code)), 4) ? 7 : 1);
  });
  EXPECT_EQ(status, 7 << 8);
}

TEST(Guest, AChildOfForkExitsAndEditsGoOn) {
  Program program({.validates = false});
  const std::array code{program.build(compute_stage)};
  Gpu gpu(program.instance());
  const auto frame = recorded_anew(gpu, make_compute(gpu, code));
  program.save(compute_stage, "return 4.0;");
  ASSERT_TRUE(program.shows(frame, 4));
  EXPECT_EQ(status_of_child([] { std::exit(7); }), 7 << 8);
  program.save(compute_stage, "float x = 2.0; return x * x * x;");
  EXPECT_TRUE(program.shows(frame, 8));
}

// The validation layer would run out of memory too.
TEST(Guest, TheProgramGoesOnWhereverKilnRunsOutOfMemory) {
  Program program({.validates = false});
  const std::array code{program.build(compute_stage)};
  Gpu gpu(program.instance());
  const Scaffold scaffold(gpu, code);
  VkCommandBuffer cmd = gpu.make_command_buffer();
  is_in_driver = &program.spy.is_creating_pipeline;
  bool has_failed = true;
  for (int allocations = 0; has_failed; ++allocations) {
    VkPipeline pipeline = VK_NULL_HANDLE;
    const Commands commands = [&](VkCommandBuffer) {
      vkCmdBindPipeline(cmd, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
      gpu.bind_result(cmd, VK_PIPELINE_BIND_POINT_COMPUTE);
      vkCmdDispatch(cmd, 1, 1, 1);
    };
    allocations_left = allocations;
    pipeline = create_pipeline(gpu, scaffold.compute_info());
    gpu.record(cmd, 0, commands);
    const float sum = gpu.run(cmd);
    vkDestroyPipeline(gpu.device, pipeline, nullptr);
    has_failed = std::exchange(allocations_left, -1) < 0;
    EXPECT_EQ(sum, first_term);
  }
}

TEST(Guest, EditsShowInAProgramThatExportsKilnsLibrariesAndItsOwnAllocator) {
  const Program program;
  const Words words = program.build(compute_stage).words;
  const fs::path module = program.folder.write(
      "a.spv", std::string_view(reinterpret_cast<const char*>(words.data()), std::span(words).size_bytes()));
  program.save(compute_stage, "return 4.0;");
  program.set_environment();
  EXPECT_EQ(status_of_child([&] { execl(KILN_CLASHING_HOST, KILN_CLASHING_HOST, module.c_str(), nullptr); }),
            0);
}

}  // namespace
}  // namespace kiln::attach_test
