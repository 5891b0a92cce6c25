#include "shadergen/base/text.hpp"

#include <gtest/gtest.h>

#include "shadergen/base/float16.hpp"

namespace kiln::test {
namespace {

TEST(Utf8, GivesTheCodePointsThatTheCompilerDoes) {
  std::string_view text = "a\u00E9\u20AC\U0010FFFF";
  for (const char32_t code : std::u32string_view(U"a\u00E9\u20AC\U0010FFFF"))
    EXPECT_TRUE(take_code_point(text) == code);
  EXPECT_EQ(text, "");
}

TEST(Utf8, ThatIsMalformedLosesOneByte) {
  for (const std::string_view bad :
       {"\x80", "\xC0\xAF", "\xE2\x82", "\xE2((", "\xED\xA0\x80", "\xF4\x90\x80\x80", "\xFF"}) {
    std::string_view text = bad;
    EXPECT_FALSE(take_code_point(text));
    EXPECT_EQ(text, bad.substr(1));
  }
}

TEST(Float16, EveryNumberSurvivesATripThroughDouble) {
  for (std::uint64_t bits = 0; bits <= 0x7C00; ++bits) {
    ASSERT_EQ(to_float16(from_float16(bits)), bits);
    ASSERT_EQ(to_float16(-from_float16(bits)), bits | 0x8000);
  }
}

TEST(Float16, RoundsOnceWithTiesToEven) {
  EXPECT_EQ(to_float16(1 + 0x1p-11), 0x3C00);
  EXPECT_EQ(to_float16(1 + 0x1p-11 + 0x1p-40), 0x3C01);
  EXPECT_EQ(to_float16(65520), 0x7C00);
}

}  // namespace
}  // namespace kiln::test
