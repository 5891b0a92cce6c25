// On Windows, a killed server's entry names a pipe that anyone may then make.
#include <gtest/gtest.h>

#include <kiln/utf8_path.hpp>

#include "shadergen/platform/pipes.hpp"
#include "shadergen/platform/windows/calls.hpp"

// After <windows.h>.
#include <sddl.h>

namespace kiln::platform {
namespace {

class PipeName : public testing::Test {
 protected:
  ~PipeName() override { CloseHandle(pipe_); }

  void listen_as(PSID owner) {
    SECURITY_DESCRIPTOR descriptor;
    InitializeSecurityDescriptor(&descriptor, SECURITY_DESCRIPTOR_REVISION);
    SetSecurityDescriptorOwner(&descriptor, owner, FALSE);
    SECURITY_ATTRIBUTES attributes{sizeof attributes, &descriptor, FALSE};
    pipe_ = CreateNamedPipeW(to_wide(name).c_str(), PIPE_ACCESS_DUPLEX, 0, 1, 0, 0, 0, &attributes);
    ASSERT_NE(pipe_, INVALID_HANDLE_VALUE);
  }

  void listen_as_this_user() {
    HANDLE token = nullptr;
    ASSERT_TRUE(OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &token));
    TOKEN_USER user[16];
    DWORD size = 0;
    ASSERT_TRUE(GetTokenInformation(token, TokenUser, user, sizeof user, &size));
    CloseHandle(token);
    listen_as(user[0].User.Sid);
  }

  std::string name = R"(\\.\pipe\)" + to_utf8(unused_name("kiln-"));

 private:
  HANDLE pipe_ = nullptr;
};

TEST_F(PipeName, OfThisUserIsPrivate) {
  listen_as_this_user();
  EXPECT_EQ(is_pipe_name_private(name), true);
}

// Unlike Windows, Wine lets a process give its pipe any owner.
TEST_F(PipeName, OfAnotherUserIsNotPrivate) {
  PSID other = nullptr;
  ASSERT_TRUE(ConvertStringSidToSidW(L"S-1-5-21-1-2-3-1234", &other));
  listen_as(other);
  LocalFree(other);
  EXPECT_EQ(is_pipe_name_private(name), false);
}

TEST_F(PipeName, ThatNobodyHasIsNotPrivate) { EXPECT_EQ(is_pipe_name_private(name), false); }

TEST_F(PipeName, ThatIsBusyIsNotJudged) {
  listen_as_this_user();
  ASSERT_TRUE(is_pipe_name_private(name).has_value());
  EXPECT_FALSE(is_pipe_name_private(name).has_value());
}

}  // namespace
}  // namespace kiln::platform
