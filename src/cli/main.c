#include "cli.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

static const lk_command *const commands[] = {
    &lk_bake_command,   &lk_unwrap_command,  &lk_check_command,  &lk_render_command,
    &lk_sample_command, &lk_devices_command, &lk_schema_command,
};

enum {
    COMMAND_COUNT = sizeof commands / sizeof(const lk_command *),
};

static void print_overview(FILE *stream) {
    fputs("Luxkiln bakes the light of a static scene into lightmaps.\n\n"
          "Usage: luxkiln COMMAND [ARGUMENTS]\n\n",
          stream);
    for (size_t i = 0; i < COMMAND_COUNT; i++) {
        fprintf(stream, "  %-9s%s\n", commands[i]->name, commands[i]->summary);
    }
    fputs("\n\"luxkiln COMMAND --help\" explains a command, and \"luxkiln --version\" gives the "
          "version.\nExit status: 0 done, 1 bad input or a failed bake, 2 bad usage.\n",
          stream);
}

static lk_exit run_command(const lk_command *command, int count, char **words) {
    lk_arguments arguments = {0};
    if (!lk_parse_arguments(command, count, words, &arguments)) {
        return LK_EXIT_USAGE;
    }
    if (arguments.wants_help) {
        lk_print_command_help(command, &arguments);
        return LK_EXIT_DONE;
    }
    return command->run(&arguments);
}

static lk_exit run(int count, char **words) {
    if (count == 0) {
        print_overview(stderr);
        return LK_EXIT_USAGE;
    }
    const char *name = words[0];
    if (strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0 || strcmp(name, "help") == 0) {
        print_overview(stdout);
        return LK_EXIT_DONE;
    }
    if (strcmp(name, "--version") == 0) {
        puts("luxkiln " LK_VERSION);
        return LK_EXIT_DONE;
    }
    const char *names[COMMAND_COUNT + 2] = {[COMMAND_COUNT] = "--help", "--version"};
    for (size_t i = 0; i < COMMAND_COUNT; i++) {
        names[i] = commands[i]->name;
        if (strcmp(name, names[i]) == 0) {
            return run_command(commands[i], count - 1, words + 1);
        }
    }
    lk_complain_of_unknown("command", name, names, COMMAND_COUNT + 2);
    return LK_EXIT_USAGE;
}

int main(int argc, char **argv) {
    lk_exit status = run(argc > 0 ? argc - 1 : 0, argv + 1);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        lk_complain("standard output: %s", strerror(errno));
        return LK_EXIT_FAILED;
    }
    return (int)status;
}
