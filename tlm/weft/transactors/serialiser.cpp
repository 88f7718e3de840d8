#include "weft/transactors/serialiser.hpp"

#include <string>

#include "weft/base/failure.hpp"

namespace weft {

void Serialiser::fail(const char* what) { throw Failure(std::string("an output ") + what); }

}  // namespace weft
