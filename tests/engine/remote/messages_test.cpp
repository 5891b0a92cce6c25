#include "engine/ui/remote/messages.hpp"

#include <cmath>

#include <gtest/gtest.h>

#include <kiln/utf8_path.hpp>

namespace kiln::test {
namespace {

using namespace remote;

Frame triangle() {
  return {{.vertices = {{{0, 0}, {}, 1}, {{9, 0}, {}, 2}, {{0, 9}, {}, 3}},
           .indices = {0, 1, 2},
           .batches = {{.clip = {0, 0, 9, 9}, .index_count = 3}}},
          ImGuiMouseCursor_Hand};
}

std::vector<ToWindow> one_of_each() {
  return {Introduction{"game", "GPU", Introduction::Work::presents, "why"},
          Texture{.picture = {2, 1, {1, 2, 3, 4, 5, 6, 7, 8}}},
          triangle(),
          Handled{7},
          Copy{"text"},
          OpenInEditor{utf8_path("é.frag"), 3},
          Unsaved{{{"a.frag", "new", "old"}, {"b.frag", "", "gone"}}},
          Close{}};
}

TEST(RemoteMessages, ComeBackAsTheyWereSent) {
  EXPECT_TRUE(std::get<Frame>(decode_for_window(encode(triangle())).value()) == triangle());
  const Unsaved unsaved =
      std::get<Unsaved>(decode_for_window(encode(Unsaved{{{utf8_path("é.frag"), "new", "old"}}})).value());
  ASSERT_EQ(unsaved.edits.size(), 1U);
  EXPECT_EQ(to_utf8(unsaved.edits[0].file) + unsaved.edits[0].text + unsaved.edits[0].base, "é.fragnewold");
  for (const ToWindow& message : one_of_each())
    EXPECT_EQ(decode_for_window(encode(message)).value().index(), message.index());
}

TEST(RemoteMessages, AreRefusedWhenCutShortOrRunOn) {
  const auto expect_only_whole = [](const std::string& bytes, const auto& decode) {
    for (std::size_t size = 0; size < bytes.size(); ++size)
      EXPECT_FALSE(decode(bytes.substr(0, size))) << size;
    EXPECT_TRUE(decode(bytes));
    EXPECT_FALSE(decode(bytes + 'x'));
  };
  for (const ToWindow& message : one_of_each()) expect_only_whole(encode(message), decode_for_window);
  expect_only_whole(encode(Display{640, 480}), decode_for_inspector);
  expect_only_whole(encode(Input{.kind = Input::Kind::type, .text = "abc"}), decode_for_inspector);
}

TEST(RemoteMessages, AreRefusedWithACountThatTheirBytesCannotHold) {
  for (const ToWindow& message : {ToWindow(triangle()), ToWindow(Unsaved{})})
    EXPECT_FALSE(decode_for_window(encode(message).replace(1, 4, "\xFF\xFF\xFF\xFF")));
}

TEST(RemoteMessages, AreRefusedWhereDrawingThemWouldReadOutOfBounds) {
  const auto is_refused = [](const auto& spoil) {
    Frame frame = triangle();
    spoil(frame.drawing);
    return !decode_for_window(encode(frame));
  };
  EXPECT_TRUE(is_refused([](ui::Drawing& drawing) { drawing.indices[1] = 3; }));
  EXPECT_TRUE(is_refused([](ui::Drawing& drawing) { drawing.batches[0].first_vertex = 1; }));
  EXPECT_TRUE(is_refused([](ui::Drawing& drawing) { drawing.batches[0].first_index = UINT32_MAX; }));
  EXPECT_TRUE(is_refused([](ui::Drawing& drawing) { drawing.batches[0].clip[2] = NAN; }));
  EXPECT_FALSE(decode_for_window(encode(Texture{.picture = {2, 2, {1, 2, 3, 4}}})));
}

TEST(RemoteMessages, AreRefusedWithInputThatImGuiWouldAssertOn) {
  EXPECT_FALSE(decode_for_inspector(encode(Input{.kind = Input::Kind::press, .button = 9})));
  EXPECT_FALSE(decode_for_inspector(encode(Input{.kind = Input::Kind::tap, .key = static_cast<Key>(40)})));
  EXPECT_FALSE(decode_for_inspector(encode(Display{-1, 480})));
}

}  // namespace
}  // namespace kiln::test
