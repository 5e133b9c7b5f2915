#ifndef LK_BAKE_PLACING_H
#define LK_BAKE_PLACING_H

#include "bake/handles.h"
#include "import/foreign/foreign.h"

// `watched` says who watches Assimp. A zero id on failure.
lk_node_id lk_place_model(lk_context *context, lk_scene *scene, const lk_model_desc *desc,
                          lk_model_source watched);

// `along_x` is -1 if the rows run the other way.
lk_node_id lk_place_terrain(lk_context *context, lk_scene *scene, const lk_terrain_desc *desc,
                            double along_x);

// Makes one file the document of a scene that has none, so that it loses nothing.
void lk_adopt_model(lk_context *context, lk_scene *scene, const lk_model_source *source,
                    lk_space space);

// Ends a public call as lk_finish_call does, and keeps its warnings and time for bakes to report.
bool lk_finish_loading(lk_context *context, lk_scene *scene, double start, lk_error *error);

#endif
