// Every public header after <windows.h>, with all the macros that a program gets by default.
#undef NOMINMAX
#undef WIN32_LEAN_AND_MEAN
#include <windows.h>

// The standard library comes next.
#include <gtest/gtest.h>

#include "standard_headers.inc"

// Microsoft's <windows.h> defines these too. libstdc++ cannot bear min and max, and has just undefined them.
#define min(a, b) (((a) < (b)) ? (a) : (b))
#define max(a, b) (((a) > (b)) ? (a) : (b))
#define small char
#if !defined(near) || !defined(far) || !defined(interface) || !defined(ERROR) || !defined(OPAQUE)
#error "<windows.h> has not defined the macros that this test is about"
#endif

#include "public_headers.inc"
#include "tests/support/modules.hpp"

TEST(WindowsHeader, MinAndMaxBuildAShaderWhenParenthesized) {
  using namespace kiln::sl;
  auto m = kiln::fragment();
  auto level = m.input<float>("level", 0);
  auto clamped = m.output<float>("clamped", 0);
  m.main([&] { clamped.store((min)((max)(level, 0.0F), 1.0F)); });
  EXPECT_TRUE(kiln::test::is_valid(m.finish().value().words));
}
