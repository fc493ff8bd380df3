#include "image/png.hpp"

#include <assay/support/staged_stream.hpp>

#include <png.h>

#include <csetjmp>
#include <vector>

namespace voronoi {
namespace {

class Encoder {
 public:
  explicit Encoder(std::string name) : name_(std::move(name)) {
    if (info_ != nullptr) return;
    png_destroy_write_struct(&png_, nullptr);
    throw std::bad_alloc();
  }
  Encoder(const Encoder&) = delete;
  Encoder& operator=(const Encoder&) = delete;
  ~Encoder() { png_destroy_write_struct(&png_, &info_); }

  // libpng reports errors by longjmp, so `calls` must own nothing that has a destructor.
  template <class Calls>
  void checked(Calls calls) {
    if (setjmp(png_jmpbuf(png_)) != 0)
      throw std::runtime_error("cannot write " + name_ + ": " + cause_);
    calls(png_, info_);
  }

 private:
  static void on_error(png_structp png, png_const_charp cause) {
    static_cast<Encoder*>(png_get_error_ptr(png))->cause_ = cause;
    png_longjmp(png, 1);
  }

  std::string name_;
  std::string cause_;
  png_structp png_ = png_create_write_struct(PNG_LIBPNG_VER_STRING, this, on_error, nullptr);
  png_infop info_ = png_create_info_struct(png_);
};

void write_bytes(png_structp png, png_bytep bytes, std::size_t count) {
  static_cast<assay::StagedStream*>(png_get_io_ptr(png))
      ->write(reinterpret_cast<const char*>(bytes), static_cast<std::streamsize>(count));
}

}  // namespace

void write_png(const std::filesystem::path& path, Size size,
               const std::function<void(std::int32_t, std::span<Rgb>)>& draw_row) {
  assay::StagedStream file(path);
  Encoder encoder(path);
  encoder.checked([&](png_structp png, png_infop info) {
    png_set_write_fn(png, &file, write_bytes, [](png_structp /*to_flush*/) {});
    png_set_user_limits(png, max_coordinate, max_coordinate);
    png_set_IHDR(png, info, size.width, size.height, 8, PNG_COLOR_TYPE_RGB, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    // A row of flat cells mostly repeats the one above, which needs no search for a filter or
    // match.
    png_set_filter(png, PNG_FILTER_TYPE_BASE, PNG_FILTER_UP);
    png_set_compression_level(png, 3);
    png_write_info(png, info);
  });
  std::vector<Rgb> row(size.width);
  for (std::int32_t y = 0; y < size.height; ++y) {
    draw_row(y, row);
    encoder.checked([&](png_structp png, png_infop) {
      png_write_row(png, reinterpret_cast<png_bytep>(row.data()));
    });
    file.check();
  }
  encoder.checked(png_write_end);
  file.commit();
}

}  // namespace voronoi
