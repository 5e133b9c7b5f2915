// The classic mistakes in a scene. Each warning names the object, and what would put it right.
#ifndef LK_INSPECT_MISTAKES_MISTAKES_H
#define LK_INSPECT_MISTAKES_MISTAKES_H

#include "atlas/texel_size.h"
#include "inspect/inspect.h"

// Empty if there is nothing to say.
typedef struct lk_advice {
    char text[LK_WARNING_SIZE];
} lk_advice;

// For a scene that seems to be in centimetres or millimetres.
lk_advice lk_judge_units(lk_context *context, const lk_scene_data *scene);

lk_advice lk_advise_on_vast_surfaces(const lk_scene_data *scene, lk_vast_surfaces vast,
                                     bool were_thinned);

// Warns of faces that are inside out, lamps that are shut in, a dome that shuts out the sky, and a
// bake that came out black. The world is one that light meets, with its provenances.
bool lk_warn_of_lost_light(lk_context *context, const lk_baked_scene *bake);

#endif
