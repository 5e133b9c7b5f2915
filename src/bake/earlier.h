// A bake's own model can be baked again. What glTF has no place for is in the bake.json beside it.
#ifndef LK_BAKE_EARLIER_H
#define LK_BAKE_EARLIER_H

#include "bake/handles.h"

// For such a model, takes the earlier sky and texel size where none is given. `data` was decoded
// from `scene`. `was_even` is set if that texel size had been given to every surface, however vast.
bool lk_resume_earlier_settings(lk_context *context, const lk_scene *scene, lk_bake_desc *desc,
                                lk_scene_data *data, bool *was_even);

#endif
