// Shrinks the charts whose light would hardly change with fewer texels.
#ifndef LK_ATLAS_ADAPTIVE_H
#define LK_ATLAS_ADAPTIVE_H

#include "atlas/atlas.h"
#include "atlas/coverage.h"

// `world` has provenances and comes from the charting's latest layout; `lightmaps` is a trial bake
// of it. Only that world's charts change. Lay the charting out again afterwards.
bool lk_shrink_flat_charts(lk_context *context, lk_charting *charting, const lk_world *world,
                           const lk_coverage *coverage, const lk_lightmaps *lightmaps);

#endif
