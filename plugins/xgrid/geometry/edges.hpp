#pragma once

#include <cstdint>

namespace xgrid {

// How the corners of cells are joined.
enum class Edges : std::uint8_t {
  straight,       // By straight lines in longitude and latitude, as in fregrid.
  great_circles,  // As in ESMF.
  mixed           // By great circles, but a lat-lon tile keeps its parallels, as in CDO.
};

}  // namespace xgrid
