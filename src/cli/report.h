// JSON for standard output. A value that could not be made is NULL, and fails whatever holds it.
#ifndef LK_CLI_REPORT_H
#define LK_CLI_REPORT_H

#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

json_t *lk_json_text(const char *text);
json_t *lk_json_lines(const char *const *lines, uint32_t count);

// Takes over `root`. Complains if that is NULL.
bool lk_print_json(json_t *root);

#endif
