// The Parameters and Images panels on a scene, in a narrow pane, down to their pixels.
#include <cmath>

#include "engine/app/scene_views.hpp"
#include "engine/gpu/commands.hpp"
#include "engine/media/picture_formats.hpp"
#include "engine/ui/common/style.hpp"
#include "engine/ui/inspector/panels.hpp"
#include "engine/ui/inspector/value_widgets.hpp"
#include "tests/engine/app/png_of.hpp"

namespace kiln::test {
namespace {

using namespace inspector;

/// Linear light that a display takes as 128 of 255.
constexpr double middle_light = 0.2158605;
const std::string encoded = "vec4(pow(light, vec3(1.0 / 2.2)), 1)";

class NarrowPane : public testing::Test, public Viewer {
 protected:
  static constexpr VkExtent2D size{260, 480};
  using Draw = std::function<void(const View&)>;

  NarrowPane() {
    ImGui::CreateContext();
    ImGui::GetIO().IniFilename = nullptr;
    ImGui::GetIO().DisplaySize = {size.width, size.height};
    ui::apply_style(1, 1);
    renderer_ = must(app::UiRenderer::create(device(), VK_FORMAT_R8G8B8A8_UNORM, 1));
  }
  ~NarrowPane() override { ImGui::DestroyContext(); }

  void show(const std::string& name = "") {
    views_.reset();
    open(name);
    next_pixel();
    views_.emplace(vk, scene(), *renderer_);
    memory_of(*runtime).selected = scene().passes().front().pipeline->handle();
  }

  /// Draws frames of the UI alone. It keeps the last one's pixels, and returns its text.
  std::string draw_pane(const Draw& draw, int frames = 1) {
    for (; frames > 0; --frames) {
      const gpu::Frame frame = must(frames_->begin());
      InspectorHost host = views_->describe(frame);
      host.drop = &drop;
      ImGui::NewFrame();
      ImGui::SetNextWindowPos({0, 0});
      ImGui::SetNextWindowSize(ImGui::GetIO().DisplaySize);
      ImGui::SetNextWindowBgAlpha(1);
      ImGui::Begin("pane", nullptr, ImGuiWindowFlags_NoDecoration);
      ImGui::LogToClipboard(0);
      draw({*runtime, Debugger(*runtime), host, memory_of(*runtime)});
      ImGui::LogFinish();
      ImGui::End();
      ImGui::Render();
      render(frame);
    }
    const char* text = ImGui::GetClipboardText();
    return text != nullptr ? text : "";
  }

  void click(ImVec2 point, const Draw& draw) {
    ImGui::GetIO().MousePos = point;
    for (const bool down : {false, true, false}) {
      ImGui::GetIO().MouseDown[0] = down;
      draw_pane(draw, 2);
    }
  }

  /// The middle of the widgets' column, in a row that counts from the one under the buttons.
  static ImVec2 row(float number) { return {150, 18 + (number + 1) * ImGui::GetFrameHeightWithSpacing()}; }

  [[nodiscard]] Rgba pane_pixel(ImVec2 point) const {
    const std::span bytes = pixels_.bytes.subspan(
        4 * static_cast<std::size_t>(std::floor(point.y) * size.width + std::floor(point.x)));
    return {static_cast<int>(bytes[0]), static_cast<int>(bytes[1]), static_cast<int>(bytes[2]), 255};
  }

  /// The red of the image's middle, in the Images panel.
  int shown_level(const std::string& image) {
    memory_of(*runtime).images.name = image;
    draw_pane(draw_images, 4);
    return pane_pixel({130, 270})[0];
  }

  /// The red of the swatch of a shader's one parameter.
  int swatch_level(const std::string& name = "") {
    show(name);
    draw_pane(draw_parameters, 2);
    return pane_pixel({105, row(0).y})[0];
  }

  FileDrop drop;

 private:
  void render(const gpu::Frame& frame) {
    ui::Drawing drawing;
    drawing.add_rendered_frame();
    gpu::image_barrier(vk, frame.cmd, *target_.handle, {}, gpu::colour_attachment);
    must(renderer_->draw(frame, drawing, *target_.view, size));
    gpu::image_barrier(vk, frame.cmd, *target_.handle, gpu::colour_attachment, gpu::transfer_read);
    gpu::copy_to_buffer(vk, frame.cmd, target_, pixels_);
    gpu::memory_barrier(vk, frame.cmd, gpu::transfer_write, gpu::host_read);
    must(frames_->submit());
    must(frames_->finish());
  }

  std::unique_ptr<app::UiRenderer> renderer_;
  std::optional<app::SceneViews> views_;
  gpu::Image target_ = must(gpu::create_image(
      vk, {.extent = {size.width, size.height, 1},
           .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT}));
  gpu::Buffer pixels_ = must(gpu::create_buffer(vk, VkDeviceSize{4} * size.width * size.height,
                                                VK_BUFFER_USAGE_TRANSFER_DST_BIT, gpu::Memory::readback));
  std::unique_ptr<app::Frames> frames_ = must(app::Frames::create(device(), 1));
};

TEST_F(NarrowPane, FoldsKilnsOwnMembersAwayUnderTheUsers) {
  dir.write("a.frag", fragment("layout(binding = 0) uniform B { mat4 view; float time; float gain; };",
                               "view[0] * time * gain"));
  dir.write("toy.glsl",
            "uniform float gain;\nvoid mainImage(out vec4 c, vec2 p) { c = vec4(gain * iTime); }");
  for (const char* file : {"a.frag", "toy.glsl"}) {
    show(file);
    const std::string text = draw_pane(draw_parameters, 2);
    EXPECT_LT(text.find("gain"), text.find("Built in")) << text;
    EXPECT_TRUE(contains(text, "Built in")) << text;
    EXPECT_FALSE(contains(text, "view") || contains(text, "ime")) << text;
  }
}

TEST_F(NarrowPane, SetsAnEnumerationByName) {
  dir.write("a.frag",
            checking("layout(binding = 0) uniform B {\nint mode; // @enum(flat, wire = 7)\n};", "mode == 7"));
  show("a.frag");
  EXPECT_TRUE(contains(draw_pane(draw_parameters, 2), "flat"));
  click(row(0), draw_parameters);
  click(row(1.7F), draw_parameters);
  EXPECT_EQ(next_pixel(), green);
}

TEST_F(NarrowPane, KeepsASlidersHandleOffItsNumber) {
  dir.write("a.frag", fragment("", "vec4(1)"));
  show("a.frag");
  ImVec2 low;
  ImVec2 high;
  const auto text_rows = [&](double most) {
    draw_pane(
        [&](const View&) {
          double value = 5;
          slider("##value", value, {0, most}, "%.3f");
          low = ImGui::GetItemRectMin();
          high = ImGui::GetItemRectMax();
        },
        2);
    std::vector<Rgba> pixels;
    for (int y = 0; y < static_cast<int>(ImGui::GetFontSize() + ImGui::GetStyle().FramePadding.y) - 1; ++y) {
      for (int x = 0; x < static_cast<int>(high.x - low.x); ++x)
        pixels.push_back(pane_pixel({low.x + static_cast<float>(x), low.y + static_cast<float>(y)}));
    }
    return std::pair(pixels, pane_pixel({(low.x + high.x) / 2, high.y - 1}));
  };
  const auto [centred, under_centred] = text_rows(10);
  const auto [aside, under_aside] = text_rows(100);
  EXPECT_TRUE(centred == aside);
  EXPECT_NE(under_centred, under_aside);
}

TEST_F(NarrowPane, GivesADroppedPictureToTheSamplerUnderIt) {
  dir.write("green.png", png_of({green}));
  dir.write("a.frag",
            fragment("layout(binding = 0) uniform sampler2D one;\nlayout(binding = 1) uniform sampler2D two;",
                     "uv.x > 0.9 ? texture(one, uv) : texture(two, uv)"));
  show("a.frag");
  draw_pane(draw_parameters, 2);
  drop = {{dir / "a.frag", dir / "green.png"}, row(2)};
  draw_pane(draw_parameters);
  EXPECT_EQ(drop.files, std::vector{dir / "a.frag"});
  EXPECT_TRUE(shows(green));
  EXPECT_NE(pixel(7, 0), green);
}

TEST_F(NarrowPane, LetsNoPictureFallBetweenTwoSamplers) {
  dir.write("green.png", png_of({green}));
  dir.write("a.frag",
            fragment("layout(binding = 0) uniform sampler2D one;\nlayout(binding = 1) uniform sampler2D two;",
                     "texture(one, uv) + texture(two, uv)"));
  show("a.frag");
  draw_pane(draw_parameters, 2);
  for (ImVec2 point = row(1); point.y < row(2).y; point.y += 2) {
    drop = {{dir / "green.png"}, point};
    draw_pane(draw_parameters);
    EXPECT_TRUE(drop.files.empty()) << point.y;
  }
}

TEST_F(NarrowPane, ShowsASwatchAsThePictureShowsItsColour) {
  const std::string block =
      "layout(binding = 0) uniform B {\nvec3 light; // @colour @default(0.2158605, 0, 0)\n};";
  dir.write("plain.frag", fragment(block, "vec4(light, 1)"));
  dir.write("encodes.frag", fragment(block, encoded));
  dir.write(
      "show.frag",
      fragment("layout(binding = 0) uniform sampler2D hdr;\n#define light texture(hdr, uv).rgb", encoded));
  EXPECT_EQ(swatch_level("plain.frag"), 55);
  EXPECT_EQ(swatch_level("encodes.frag"), 128);
  write_scene(
      "images.hdr = {}\npasses = [{ fragment = 'plain.frag', targets = 'hdr' }, { fragment = 'show.frag' }]");
  EXPECT_EQ(swatch_level(), 128);
}

TEST_F(NarrowPane, ShowsAFileAsAViewerOfPicturesDoes) {
  dir.write("grey.png", png_of({{128, 128, 128, 64}}));
  dir.write("grey.exr", must(must(media::writer_for("a.exr")).encode_floats({1, 1, [](auto, auto) {
                                                                               return std::array{
                                                                                   middle_light, middle_light,
                                                                                   middle_light, 1.0};
                                                                             }})));
  dir.write("a.frag", fragment("layout(binding = 0) uniform sampler2D maps[3];", "texture(maps[0], uv)"));
  write_scene(
      "images = { plain.file = 'grey.png', coded = { file = 'grey.png', srgb = true }, floats.file = "
      "'grey.exr' }\n"
      "[[passes]]\nfragment = 'a.frag'\nbind.maps = ['plain', 'coded', 'floats']");
  show();
  for (const char* image : {"plain", "coded", "floats"}) {
    EXPECT_EQ(shown_level(image), 128) << image;
    EXPECT_EQ(app::thumbnail_of(*scene().resources().image(image).shape().texture).pixels[0], 128) << image;
  }
  ImagesState& state = memory_of(*runtime).images;
  state.look.channels = {false, true, false, false};
  EXPECT_EQ(shown_level("coded"), 128);
  state.look.channels = {false, false, false, true};
  EXPECT_EQ(shown_level("coded"), 64);
  state = {.look = {.exposure = 1}};
  EXPECT_EQ(shown_level("coded"), 176);
  state = {.encode_srgb = false};
  EXPECT_EQ(shown_level("coded"), 55);
}

TEST_F(NarrowPane, EncodesDrawnFloatsOnlyIfThePictureDoes) {
  dir.write("fill.frag", fragment("", "vec4(0.2158605)"));
  const std::string source = "layout(binding = 0) uniform sampler2D hdr;\n#define light texture(hdr, uv).rgb";
  write_scene(
      "images = { hdr = {}, bytes.format = 'rgba8', coded.format = 'rgba8_srgb', picture.format = 'rgba16f' "
      "}\n"
      "passes = [{ fragment = 'fill.frag', targets = 'coded' }, { fragment = 'fill.frag', targets = 'hdr' },"
      "{ fragment = 'fill.frag', targets = 'bytes' }, { fragment = 'show.frag' }]");
  for (const auto& [colour, level] : {std::pair(encoded, 128), {"vec4(light, 1)", 55}}) {
    dir.write("show.frag", fragment(source, colour));
    show();
    EXPECT_EQ(shown_level("hdr"), level);
    EXPECT_EQ(shown_level("picture"), pixel()[0]);
    EXPECT_EQ(shown_level("bytes"), 55);
    EXPECT_EQ(shown_level("coded"), 128);
  }
}

TEST_F(NarrowPane, ShowsTheChosenMipLevelEvenIfNoPassSamplesIt) {
  dir.write("toy.glsl", "void mainImage(out vec4 c, vec2 p) { c = vec4(p.y < 4. ? 0.8 : 0.); }");
  write_scene(
      "images.half = { format = 'rgba8', size = [16, 16], filter = 'mipmap' }\n"
      "passes = [{ fragment = 'toy.glsl', targets = 'half' }, { fragment = 'toy.glsl' }]");
  show();
  // A quarter of the image, along its bottom, is at 204.
  for (const auto& [level, red] : {std::pair(0, 0), {3, 102}, {4, 51}, {9, 51}}) {
    memory_of(*runtime).images.look.level = level;
    shown_level("half");
    EXPECT_EQ(pane_pixel({130, 320})[0], red) << level;
  }
}

TEST(HexDigits, AreThoseOfTheDisplay) {
  EXPECT_EQ(hex_of(std::array{middle_light, 1.0, 0.0, 0.2}, true), "#80FF0033");
  EXPECT_EQ(hex_of(std::array{middle_light, 1.0, 0.0}, false), "#37FF00");
  EXPECT_EQ(hex_of(std::array{2.0, 1.0, 0.0}, false), "");
}

TEST(HexDigits, AreReadAsPeopleWriteThem) {
  for (const char* text : {"#80FF00", "80ff00", " 0x80FF00 "}) {
    std::array colour{0.0, 0.0, 1.0, 0.5};
    ASSERT_TRUE(read_hex(text, colour, true)) << text;
    EXPECT_NEAR(colour[0], middle_light, 1e-7);
    EXPECT_EQ(std::tuple(colour[1], colour[2], colour[3]), std::tuple(1, 0, 0.5));
  }
  std::array colour{0.0, 0.0, 0.0, 0.0};
  EXPECT_TRUE(read_hex("#00000033", colour, true));
  EXPECT_TRUE(read_hex("#f30", colour, false));
  for (const char* text : {"", "#12", "#12345", "#12345g", "#-12345", "red"})
    EXPECT_FALSE(read_hex(text, colour, false)) << text;
  EXPECT_EQ(colour, (std::array{1.0, 0.2, 0.0, 0.2}));
}

TEST(Direction, TurnsRoundTheBallAndKeepsItsLength) {
  const auto aimed = [](std::vector<double> direction, double x, double y) {
    aim(direction, x, y);
    for (double& component : direction) component = std::round(component * 1e6) / 1e6;
    return direction;
  };
  using Vector = std::vector<double>;
  EXPECT_EQ(aimed({0, 5, 0}, 0.6, 0), (Vector{3, 0, 4}));
  EXPECT_EQ(aimed({0, 5, 0}, 0, -1.4), (Vector{0, -3, -4}));
  EXPECT_EQ(aimed({0, 0, 0, 7}, 0, 0), (Vector{0, 0, 1, 7}));
  EXPECT_EQ(aimed({10, 0}, -0.3, 0.4), (Vector{-6, 8}));
}

TEST(PictureFolders, ListFoldersFirstAndNothingHidden) {
  const TempDir dir;
  for (const char* name : {"b.png", "C.JPG", "a.txt", ".hidden.png", "z/in.png"}) dir.write(name, "");
  std::vector<std::string> names;
  for (const detail::FolderItem& item : must(detail::folder_items(dir / ""))) {
    if (item.is_folder || detail::is_picture_file(item.path)) names.push_back(item.name);
  }
  EXPECT_EQ(names, (std::vector<std::string>{"z", "b.png", "C.JPG"}));
}

TEST(PictureFolders, TakeAPathAsItIsPasted) {
  const TempDir dir;
  dir.write(u8"my art/é.png", "");
  EXPECT_EQ(must(detail::find_item(dir / "my art", " \"../my art/é.png\" ")).path, dir / u8"my art/é.png");
  EXPECT_EQ(must(detail::find_item(dir / "", "my art/")).path, dir / "my art");
  EXPECT_FALSE(detail::find_item(dir / "", "gone.png"));
}

}  // namespace
}  // namespace kiln::test
