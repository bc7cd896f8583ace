#include "input/listing.h"

#include "base/buffer.h"

#include <dirent.h>
#include <errno.h>
#include <sys/stat.h>

static int compare_names(const struct dirent **a, const struct dirent **b)
{
    return strcmp((*a)->d_name, (*b)->d_name);
}

static int is_child(const struct dirent *entry)
{
    return strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0;
}

static bool add_directory(Listing *listing, Buffer *path, size_t input, Arena *storage, Error *err)
{
    struct dirent **entries;
    int count = scandir(buffer_as_string(path), &entries, is_child, compare_names);
    if (count < 0)
        return error_set(err, "%s: %s", buffer_as_string(path), strerror(errno));
    if (path->data[path->size - 1] != '/')
        buffer_byte(path, '/');
    size_t directory_size = path->size;
    bool listed = true;
    for (int i = 0; i < count; i++) {
        path->size = directory_size;
        buffer_string(path, entries[i]->d_name);
        free(entries[i]);
        struct stat status;
        /* A live JVM deletes old chunks, so an entry may be gone by now. */
        if (!listed || lstat(buffer_as_string(path), &status) != 0)
            continue;
        if (S_ISDIR(status.st_mode))
            listed = add_directory(listing, path, input, storage, err);
        else if (stat(buffer_as_string(path), &status) == 0 && S_ISREG(status.st_mode))
            VEC_PUSH(listing,
                     (ListedFile){arena_copy(storage, buffer_as_text(path)).data, input, false});
    }
    free((void *)entries);
    return listed;
}

bool listing_add(Listing *listing, const char *path, size_t input, Arena *storage, Error *err)
{
    struct stat status = {0};
    if (strcmp(path, "-") != 0 && stat(path, &status) != 0)
        return error_set(err, "%s: %s", path, strerror(errno));
    if (!S_ISDIR(status.st_mode)) {
        VEC_PUSH(listing, (ListedFile){path, input, true});
        return true;
    }
    Buffer directory = {0};
    buffer_string(&directory, path);
    bool listed = add_directory(listing, &directory, input, storage, err);
    free(directory.data);
    return listed;
}
