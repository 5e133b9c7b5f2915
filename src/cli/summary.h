// What a finished bake says about itself.
#ifndef LK_CLI_SUMMARY_H
#define LK_CLI_SUMMARY_H

#include "luxkiln.h"

// For people, on standard error.
void lk_print_summary(const lk_bake *bake);

// For scripts, on standard output.
bool lk_print_json_report(const lk_bake *bake, const char *scene, const char *output_key,
                          const char *output);

#endif
