// ImGui's own widgets, with more input than one frame can hold.
#include "tests/engine/code/queued_imgui.hpp"

namespace kiln::test {
namespace {

class QueuedInput : public QueuedImGui {
 protected:
  QueuedInput() { settle(); }

  void draw() override {
    ImGui::InputText("field", field.data(), field.size());
    if (ImGui::Button("button")) clicked_with.emplace_back(field.data());
  }

  const ImVec2 on_field{100, 15};
  const ImVec2 on_button{20, 40};
  std::array<char, 32> field{};
  std::vector<std::string> clicked_with;
};

TEST_F(QueuedInput, KeepsTheOrderOfKeysTextAndClicks) {
  click(on_field);
  type("abcd");
  for (const Key key : {Key::backspace, Key::backspace, Key::left}) tap(key);
  type("-");
  click(on_button);
  click(on_button);
  settle();
  EXPECT_EQ(clicked_with, std::vector<std::string>(2, "a-b"));
}

TEST_F(QueuedInput, RunsAnActionOnlyAfterWhatCameBefore) {
  std::string seen;
  click(on_field);
  type("ab");
  tap(Key::backspace);
  queue.push({.kind = Kind::modify, .modifiers = {.control = true}});
  queue.push_action([&] { seen = field.data(); });
  settle();
  EXPECT_EQ(seen, "a");
}

TEST_F(QueuedInput, KeepsControlDownForTheTurnOfTheWheelThatHadIt) {
  queue.push({.kind = Kind::scroll, .modifiers = {.control = true}, .y = 1});
  queue.push({.kind = Kind::modify});
  frame();
  EXPECT_TRUE(ImGui::GetIO().KeyCtrl);
  frame();
  EXPECT_FALSE(ImGui::GetIO().KeyCtrl);
}

TEST_F(QueuedInput, LetsNoKeysPileUpThatNoFieldWants) {
  for (int repeat = 0; repeat < 100; ++repeat) {
    tap(Key::left);
    type("w");
  }
  frame();
  frame();
  EXPECT_TRUE(queue.is_empty());
}

}  // namespace
}  // namespace kiln::test
