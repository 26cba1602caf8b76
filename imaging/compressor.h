#pragma once

#include <list>
#include <optional>

#include "imaging/codec.h"
#include "imaging/converter.h"

namespace troop {

// Turns any device's frames into key frames. It holds buffers and encoders, so keep one for each
// thread.
class Compressor {
 public:
  // Empty if the frame cannot be read, or there is no memory to encode it.
  std::optional<Packet> Compress(const Frame& frame);

 private:
  Encoder& EncoderFor(Size size);

  Converter converter_;
  std::list<Encoder> encoders_;  // the last used comes first
};

}  // namespace troop
