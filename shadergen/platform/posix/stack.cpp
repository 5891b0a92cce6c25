#include "shadergen/platform/stack.hpp"

namespace kiln::platform {

void with_deep_stack(const std::function<void()>& work) { work(); }

}  // namespace kiln::platform
