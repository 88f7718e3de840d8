#pragma once

#include <boost/crc.hpp>

namespace weft {

/// CRC-30/CDMA, over the bytes of a block's beats in the order of the wire.
using BlockCrc = boost::crc_optimal<30, 0x2030b9c7, 0x3fffffff, 0x3fffffff, false, false>;

}  // namespace weft
