#pragma once

#include <system_error>

#include <tl/expected.hpp>

namespace kiln::platform {

/// This folder gives the system's own error. Its callers know what that means to a user.
template <class T>
using Expected = tl::expected<T, std::error_code>;

}  // namespace kiln::platform
