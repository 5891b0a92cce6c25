// A fiber is another stack on the same thread, so thread-local state and the host's callbacks see no change.
#include "shadergen/platform/stack.hpp"

#include <exception>

#include "shadergen/platform/windows/calls.hpp"

namespace kiln::platform {
namespace {

constexpr std::size_t deep_stack_size = std::size_t{8} << 20;

struct FiberCall {
  const std::function<void()>& work;
  void* caller;
  /// An exception cannot unwind from one stack into another.
  std::exception_ptr thrown;
};

void WINAPI run_on_fiber(void* data) {
  FiberCall& call = *static_cast<FiberCall*>(data);
  try {
    call.work();
  } catch (...) {
    call.thrown = std::current_exception();
  }
  SwitchToFiber(call.caller);
}

// GCC 12 takes the small offset into the thread's segment for a null pointer.
#ifdef __GNUC__
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Warray-bounds"
#endif
void* current_fiber() { return GetCurrentFiber(); }
#ifdef __GNUC__
#pragma GCC diagnostic pop
#endif

}  // namespace

void with_deep_stack(const std::function<void()>& work) {
  ULONG_PTR low = 0;
  ULONG_PTR high = 0;
  GetCurrentThreadStackLimits(&low, &high);
  if (high - low >= deep_stack_size) return work();

  FiberCall call{work};
  void* const fiber = CreateFiberEx(0, deep_stack_size, FIBER_FLAG_FLOAT_SWITCH, run_on_fiber, &call);
  if (fiber == nullptr) return work();
  // A host's job system may run on fibers already.
  const bool was_fiber = IsThreadAFiber() != 0;
  call.caller = was_fiber ? current_fiber() : ConvertThreadToFiberEx(nullptr, FIBER_FLAG_FLOAT_SWITCH);
  if (call.caller != nullptr) SwitchToFiber(fiber);
  DeleteFiber(fiber);
  if (call.caller == nullptr) return work();
  if (!was_fiber) ConvertFiberToThread();
  if (call.thrown) std::rethrow_exception(call.thrown);
}

}  // namespace kiln::platform
