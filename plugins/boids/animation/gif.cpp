#include "animation/gif.hpp"

#include <assay/support/staged_stream.hpp>

#include <gif_lib.h>

#include <memory>
#include <vector>

namespace boids {
namespace {

class Encoder {
 public:
  explicit Encoder(const std::filesystem::path& path) : name_(path), file_(path) {
    int error = 0;
    gif_.reset(EGifOpen(&file_, write, &error));
    if (!gif_) fail(error);
  }

  void begin(int side, const Palette& palette) {
    std::array<GifColorType, 256> colours{};
    for (std::size_t index = 0; index < colours.size(); ++index) {
      colours[index] = {palette[index].red, palette[index].green, palette[index].blue};
    }
    const ColorMapObject map{static_cast<int>(colours.size()), 8, false, colours.data()};
    EGifSetGifVersion(gif_.get(), true);
    check(EGifPutScreenDesc(gif_.get(), side, side, 8, 0, &map));
    constexpr std::uint8_t loop_for_ever[] = {1, 0, 0};
    check(EGifPutExtensionLeader(gif_.get(), APPLICATION_EXT_FUNC_CODE));
    check(EGifPutExtensionBlock(gif_.get(), 11, "NETSCAPE2.0"));
    check(EGifPutExtensionBlock(gif_.get(), sizeof loop_for_ever, loop_for_ever));
    check(EGifPutExtensionTrailer(gif_.get()));
  }

  void add_frame(int side, std::span<std::uint8_t> pixels) {
    constexpr int hundredths_of_a_second = 4;
    const GraphicsControlBlock control{DISPOSE_DO_NOT, false, hundredths_of_a_second,
                                       NO_TRANSPARENT_COLOR};
    std::array<GifByteType, 4> encoded{};
    EGifGCBToExtension(&control, encoded.data());
    check(EGifPutExtension(gif_.get(), GRAPHICS_EXT_FUNC_CODE, encoded.size(), encoded.data()));
    check(EGifPutImageDesc(gif_.get(), 0, 0, side, side, false, nullptr));
    check(EGifPutLine(gif_.get(), pixels.data(), static_cast<int>(pixels.size())));
  }

  void finish() {
    int error = 0;
    if (EGifCloseFile(gif_.release(), &error) != GIF_OK) fail(error);
    file_.commit();
  }

 private:
  struct Close {
    void operator()(GifFileType* gif) const { EGifCloseFile(gif, nullptr); }
  };

  static int write(GifFileType* gif, const GifByteType* bytes, int count) {
    auto& file = *static_cast<assay::StagedStream*>(gif->UserData);
    return file.write(reinterpret_cast<const char*>(bytes), count) ? count : 0;
  }

  void check(int result) const {
    if (result != GIF_OK) fail(gif_->Error);
  }

  [[noreturn]] void fail(int error) const {
    file_.check();
    const char* cause = GifErrorString(error);
    throw std::runtime_error("cannot write " + name_ + ": " +
                             (cause != nullptr ? cause : "giflib failed"));
  }

  std::string name_;
  assay::StagedStream file_;
  std::unique_ptr<GifFileType, Close> gif_;
};

}  // namespace

void write_gif(const std::filesystem::path& path, int side, const Palette& palette,
               std::size_t frames,
               const std::function<void(std::size_t, std::span<std::uint8_t>)>& draw) {
  Encoder encoder(path);
  encoder.begin(side, palette);
  std::vector<std::uint8_t> pixels(std::size_t{1} * side * side);
  for (std::size_t frame = 0; frame < frames; ++frame) {
    draw(frame, pixels);
    encoder.add_frame(side, pixels);
  }
  encoder.finish();
}

}  // namespace boids
