// The help of one command.
#include "cli.h"

#include <stdio.h>
#include <string.h>

enum {
    LINE_WIDTH = 79,
    HELP_COLUMN = 28,
};

// Goes on from `column`, with each line starting at `indent`.
static void print_wrapped(const char *text, int column, int indent) {
    while (*text) {
        int length = (int)strcspn(text, " ");
        if (column > indent && column + 1 + length > LINE_WIDTH) {
            putchar('\n');
            column = 0;
        }
        int gap = column > indent ? 1 : indent - column;
        column += printf("%*s%.*s", gap, "", length, text);
        text += length + (text[length] == ' ');
    }
    putchar('\n');
}

static void print_option(const lk_option *option) {
    int column = printf("  ");
    if (option->short_flag) {
        column += printf("%s, ", option->short_flag);
    }
    column += printf("%s %s", option->flag, option->placeholder ? option->placeholder : "");
    print_wrapped(option->help, column, HELP_COLUMN);
}

void lk_print_command_help(const lk_command *command, const lk_arguments *arguments) {
    printf("Usage: luxkiln %s", command->name);
    for (size_t i = 0; i < LK_MAX_OPERANDS && command->operands[i]; i++) {
        printf(" %s%s", command->operands[i], command->takes_settings ? "..." : "");
    }
    printf("%s\n\n%s\n", arguments->option_count > 0 ? " [OPTIONS]" : "", command->summary);
    if (command->details) {
        putchar('\n');
        print_wrapped(command->details, 0, 0);
    }
    for (size_t i = 0; i < arguments->option_count; i++) {
        if (i == 0) {
            puts("\nOptions:");
        }
        if (i == arguments->first_setting) {
            puts("\nSettings:");
        }
        print_option(&arguments->options[i]);
    }
}
