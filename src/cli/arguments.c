// Reading a command's words, and saying what is wrong with them.
#include "cli.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

// The controls past ASCII are C2 80 to C2 9F in UTF-8.
void lk_blank_controls(char *text) {
    for (unsigned char *letter = (unsigned char *)text; *letter; letter++) {
        if (letter[0] == 0xc2 && letter[1] >= 0x80 && letter[1] < 0xa0) {
            letter[0] = letter[1] = ' ';
        } else if (*letter < ' ' || *letter == 0x7f) {
            *letter = ' ';
        }
    }
}

LK_CLI_PRINTF(3, 0)
static void print_plain_line(FILE *stream, const char *start, const char *format,
                             va_list arguments) {
    char line[LK_LINE_SIZE];
    vsnprintf(line, sizeof line, format, arguments);
    lk_blank_controls(line);
    fprintf(stream, "%s%s\n", start, line);
}

void lk_print_line(FILE *stream, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_plain_line(stream, "", format, arguments);
    va_end(arguments);
}

void lk_complain(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_plain_line(stderr, "luxkiln: ", format, arguments);
    va_end(arguments);
}

bool lk_check_ending(const lk_arguments *arguments, int option, const char *ending) {
    const char *path = arguments->values[option];
    const char *dot = path ? strrchr(path, '.') : NULL;
    if (path && (!dot || strcasecmp(dot, ending) != 0)) {
        lk_complain("%s \"%s\": must be a name that ends in %s", arguments->options[option].flag,
                    path, ending);
        return false;
    }
    return true;
}

void lk_complain_of_unknown(const char *kind, const char *word, const char *const *names,
                            size_t count) {
    const char *nearest = lk_nearest_name(word, names, count);
    if (nearest) {
        lk_complain("unknown %s \"%s\"; did you mean \"%s\"?", kind, word, nearest);
    } else {
        lk_complain("unknown %s \"%s\"; see --help", kind, word);
    }
}

lk_exit lk_exit_for(const lk_error *error) {
    lk_complain("%s", error->message);
    return error->status == LK_ERROR_ARGUMENT ? LK_EXIT_USAGE : LK_EXIT_FAILED;
}

bool lk_parse_numbers(const char *text, char separator, double *numbers, size_t count) {
    for (size_t i = 0; i < count; i++) {
        char *end = NULL;
        numbers[i] = strtod(text, &end);
        if (end == text || !isfinite(numbers[i]) || *end != (i + 1 < count ? separator : '\0')) {
            return false;
        }
        text = end + 1;
    }
    return true;
}

static void list_options(const lk_command *command, lk_arguments *arguments) {
    size_t count = 0;
    for (; count < command->option_count; count++) {
        arguments->options[count] = command->options[count];
    }
    arguments->first_setting = count;
    for (; command->takes_settings && count < LK_MAX_OPTIONS; count++) {
        lk_setting_info *setting = &arguments->settings[count];
        if (!lk_describe_setting(count - arguments->first_setting, setting)) {
            break;
        }
        arguments->options[count] = (lk_option){
            .flag = setting->flag,
            .placeholder = setting->value[0] ? setting->value : NULL,
            .help = setting->help,
        };
    }
    arguments->option_count = count;
}

// `word` may go on with "=VALUE". Gives option_count, after complaining, if there is no such flag.
static size_t find_option(const lk_arguments *arguments, const char *word) {
    char flag[64];
    snprintf(flag, sizeof flag, "%.*s", (int)strcspn(word, "="), word);
    const char *names[LK_MAX_OPTIONS + 1] = {"--help"};
    for (size_t i = 0; i < arguments->option_count; i++) {
        const lk_option *option = &arguments->options[i];
        if (strcmp(flag, option->flag) == 0 ||
            (option->short_flag && strcmp(flag, option->short_flag) == 0)) {
            return i;
        }
        names[i + 1] = option->flag;
    }
    lk_complain_of_unknown("option", flag, names, arguments->option_count + 1);
    return arguments->option_count;
}

// Returns how many words the option took, or 0 after complaining. `next` may be NULL.
static int take_option(lk_arguments *arguments, const char *word, const char *next) {
    size_t index = find_option(arguments, word);
    if (index == arguments->option_count) {
        return 0;
    }
    const lk_option *option = &arguments->options[index];
    const char *equals = strchr(word, '=');
    if (equals && !option->placeholder && index < arguments->first_setting) {
        lk_complain("%s takes no value", option->flag);
        return 0;
    }
    if (equals || !option->placeholder) {
        arguments->values[index] = equals ? equals + 1 : "true";
        return 1;
    }
    if (!next || strncmp(next, "--", 2) == 0) {
        lk_complain("%s needs a value: %s %s", word, word, option->placeholder);
        return 0;
    }
    arguments->values[index] = next;
    return 2;
}

static bool take_operand(const lk_command *command, lk_arguments *arguments, char *word) {
    size_t count = arguments->operand_count;
    if (command->takes_settings || (count < LK_MAX_OPERANDS && command->operands[count])) {
        arguments->operands[arguments->operand_count++] = word;
        return true;
    }
    lk_complain("\"%s\" is one argument too many; see \"luxkiln %s --help\"", word, command->name);
    return false;
}

static bool has_operands(const lk_command *command, const lk_arguments *arguments) {
    for (size_t i = 0; i < LK_MAX_OPERANDS && command->operands[i]; i++) {
        if (i >= arguments->operand_count) {
            lk_complain("%s is missing; see \"luxkiln %s --help\"", command->operands[i],
                        command->name);
            return false;
        }
    }
    return true;
}

bool lk_parse_arguments(const lk_command *command, int count, char **words,
                        lk_arguments *arguments) {
    list_options(command, arguments);
    arguments->operands = words;
    bool only_operands = false;
    for (int i = 0; i < count;) {
        char *word = words[i];
        int taken = 1;
        if (only_operands || word[0] != '-' || word[1] == '\0') {
            taken = take_operand(command, arguments, word);
        } else if (strcmp(word, "--") == 0) {
            only_operands = true;
        } else if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0) {
            arguments->wants_help = true;
            return true;
        } else {
            taken = take_option(arguments, word, i + 1 < count ? words[i + 1] : NULL);
        }
        if (taken == 0) {
            return false;
        }
        i += taken;
    }
    return has_operands(command, arguments);
}
