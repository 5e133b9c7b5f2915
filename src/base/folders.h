// What storing needs from the system beside whole files. Errors name the path and the reason.
#ifndef LK_BASE_FOLDERS_H
#define LK_BASE_FOLDERS_H

#include "base/files.h"

// Fails unless files could be written in `path` once it is made. Changes nothing.
bool lk_check_writable_folder(lk_context *context, const char *path);

// Makes missing parents too. A folder that is already there is fine.
bool lk_make_folder(lk_context *context, const char *path);

typedef enum lk_folder_access {
    LK_FOLDER_READ,  // together with other readers
    LK_FOLDER_WRITE, // alone
} lk_folder_access;

typedef struct lk_folder_lock {
    int handle;
} lk_folder_lock;

// Waits for other threads and processes that hold the folder. The lock leaves no file behind, and
// ends with the process. Unlock after success only.
bool lk_lock_folder(lk_context *context, const char *path, lk_folder_access access,
                    lk_folder_lock *lock);
void lk_unlock_folder(lk_folder_lock lock);

// Puts the folder's list of names on the disk, where the file system can.
void lk_sync_folder(lk_folder_lock lock);

// Removes a file, or a link itself. Only warns on failure, as a leftover file does no harm.
void lk_remove_file(lk_context *context, const char *path);

// Whether both paths lead to one file, through links too.
bool lk_same_file(const char *first, const char *second);

#endif
