#pragma once

#include <functional>

namespace kiln::platform {

/// Calls `work` on this thread, with the 8 MiB of stack that Kiln's limits on nesting are set for. A thread
/// on Windows has 1 MiB unless its program asks for more, so there it may get another stack for the call.
void with_deep_stack(const std::function<void()>& work);

}  // namespace kiln::platform
