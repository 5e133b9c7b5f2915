// A cmocka set-up and tear-down that run tests in an empty folder of their own.
#ifndef TESTS_SUPPORT_WORKDIR_H
#define TESTS_SUPPORT_WORKDIR_H

int enter_empty_folder(void **state);
int leave_and_remove_folder(void **state);

#define IN_EMPTY_FOLDER(test)                                                                      \
    cmocka_unit_test_setup_teardown(test, enter_empty_folder, leave_and_remove_folder)

#endif
