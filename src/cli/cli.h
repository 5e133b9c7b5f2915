// What the commands of the luxkiln program share. The program uses only the public header.
#ifndef LK_CLI_CLI_H
#define LK_CLI_CLI_H

#include "luxkiln.h"

#include <stdio.h>

#if defined(__GNUC__)
#define LK_CLI_PRINTF(string, first) __attribute__((format(printf, string, first)))
#else
#define LK_CLI_PRINTF(string, first)
#endif

typedef enum lk_exit {
    LK_EXIT_DONE = 0,
    LK_EXIT_FAILED = 1, // bad input or a failed bake
    LK_EXIT_USAGE = 2,
} lk_exit;

enum {
    LK_MAX_OPERANDS = 2,
    LK_MAX_OPTIONS = 64,
    LK_LINE_SIZE = 2048,
};

typedef struct lk_option {
    const char *flag;
    const char *placeholder; // stands for its value in help; NULL for a switch
    const char *help;
    const char *short_flag;
} lk_option;

typedef struct lk_arguments {
    char **operands;
    size_t operand_count;
    // The command's own options in their order, then the settings if it takes them.
    size_t option_count, first_setting;
    lk_option options[LK_MAX_OPTIONS];
    lk_setting_info settings[LK_MAX_OPTIONS]; // for the options from first_setting on
    const char *values[LK_MAX_OPTIONS];       // NULL if not given; "true" for a switch
    bool wants_help;
} lk_arguments;

typedef struct lk_command {
    const char *name;
    const char *operands[LK_MAX_OPERANDS]; // all are required
    const char *summary;
    const char *details; // or NULL
    const lk_option *options;
    size_t option_count;
    bool takes_settings; // and any number of operands, which make one scene
    lk_exit (*run)(const lk_arguments *arguments);
} lk_command;

extern const lk_command lk_bake_command, lk_unwrap_command, lk_check_command, lk_render_command,
    lk_sample_command, lk_devices_command, lk_schema_command;

// `words` follow the command's name, and the operands are moved to their front. Complains if they
// are wrong.
bool lk_parse_arguments(const lk_command *command, int count, char **words,
                        lk_arguments *arguments);

void lk_print_command_help(const lk_command *command, const lk_arguments *arguments);

// Turns control characters into spaces.
void lk_blank_controls(char *text);

// Prints one line, without control characters.
void lk_print_line(FILE *stream, const char *format, ...) LK_CLI_PRINTF(2, 3);

// The same on standard error, after the program's name.
void lk_complain(const char *format, ...) LK_CLI_PRINTF(1, 2);

// Complains of an unknown `kind` of word, and suggests the nearest of `names`.
void lk_complain_of_unknown(const char *kind, const char *word, const char *const *names,
                            size_t count);

// Complains of a library error, and gives the exit status that suits it.
lk_exit lk_exit_for(const lk_error *error);

// An output file is replaced, so a slip must not name some other kind of file. Complains if the
// option is given with another ending.
bool lk_check_ending(const lk_arguments *arguments, int option, const char *ending);

// Reads exactly `count` finite numbers with `separator` between them.
bool lk_parse_numbers(const char *text, char separator, double *numbers, size_t count);

#endif
