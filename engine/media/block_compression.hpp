// BC1 to BC7, as the Khronos Data Format Specification defines them. Each function reads one block, of 8 or
// 16 bytes, and writes its 4x4 texels row by row. Any bytes make a valid block.
#pragma once

#include <cstdint>

namespace kiln::media {

/// These write 8-bit RGBA.
void decode_bc1(const std::uint8_t* block, std::uint8_t* texels);
void decode_bc2(const std::uint8_t* block, std::uint8_t* texels);
void decode_bc3(const std::uint8_t* block, std::uint8_t* texels);
void decode_bc7(const std::uint8_t* block, std::uint8_t* texels);

/// One 8-bit channel.
void decode_bc4(const std::uint8_t* block, std::uint8_t* texels);
void decode_bc4_signed(const std::uint8_t* block, std::uint8_t* texels);

/// Two 8-bit channels.
void decode_bc5(const std::uint8_t* block, std::uint8_t* texels);
void decode_bc5_signed(const std::uint8_t* block, std::uint8_t* texels);

/// Three half floats.
void decode_bc6h(const std::uint8_t* block, std::uint8_t* texels);
void decode_bc6h_signed(const std::uint8_t* block, std::uint8_t* texels);

}  // namespace kiln::media
