#include "input/listing.h"

#include "base/buffer.h"
#include "base/key_map.h"

#include <dirent.h>
#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    dev_t id;
    KeyMap seen_inodes;
} Device;

typedef struct {
    Listing *listing;
    size_t input;
    Outcomes *outcomes;
    const char *top;
    VEC(Device) devices;
    VEC(const char *) links; /* are followed last, so that a file goes by its own name */
    bool is_following_links;
} Scan;

static int compare_names(const struct dirent **a, const struct dirent **b)
{
    return strcmp((*a)->d_name, (*b)->d_name);
}

static int is_child(const struct dirent *entry)
{
    return strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0;
}

static void note_left_out(Scan *scan, const char *path, const char *cause)
{
    notes_add(scan->outcomes->notes, NOTE_REMARK, path, 0, "left out: %s", cause);
}

/* Inodes are believed only where a link is involved: some network file systems repeat them. */
static bool is_first_visit(Scan *scan, const struct stat *status)
{
    size_t at = 0;
    while (at < scan->devices.count && scan->devices.items[at].id != status->st_dev)
        at++;
    if (at == scan->devices.count)
        VEC_PUSH(&scan->devices, (Device){status->st_dev});
    KeyMap *seen = &scan->devices.items[at].seen_inodes;
    bool is_linked = scan->is_following_links || (S_ISREG(status->st_mode) && status->st_nlink > 1);
    bool is_first = !is_linked || key_map_get(seen, status->st_ino) == NO_ID;
    key_map_put(seen, status->st_ino, 0);
    return is_first;
}

static bool add_directory(Scan *scan, const char *path);

static void add_entry(Scan *scan, const char *path, const struct stat *status)
{
    if (S_ISLNK(status->st_mode))
        VEC_PUSH(&scan->links, path);
    else if (!is_first_visit(scan, status))
        return;
    else if (S_ISREG(status->st_mode))
        VEC_PUSH(scan->listing, (ListedFile){path, scan->input, false});
    else if (!S_ISDIR(status->st_mode))
        outcomes_add_other(scan->outcomes, path);
    else if (!add_directory(scan, path))
        note_left_out(scan, path, strerror(errno));
}

/* Fails with errno. */
static bool add_directory(Scan *scan, const char *path)
{
    struct dirent **entries;
    int count = access(path, X_OK) == 0 ? scandir(path, &entries, is_child, compare_names) : -1;
    if (count < 0)
        return false;
    Buffer joined = {0};
    for (int i = 0; i < count; i++, joined.size = 0) {
        buffer_printf(&joined, "%s%s%s", path, text_ends_with(text_of(path), "/") ? "" : "/",
                      entries[i]->d_name);
        free(entries[i]);
        const char *child = arena_copy(&scan->outcomes->storage, buffer_as_text(&joined)).data;
        struct stat status;
        if (lstat(child, &status) == 0)
            add_entry(scan, child, &status);
        else if (errno != ENOENT) /* a live JVM deletes old chunks */
            note_left_out(scan, child, strerror(errno));
    }
    free(joined.data);
    free((void *)entries);
    return true;
}

/* Such a link would bring in all that lies beside the directory that the user named. */
static bool leads_above_top(const Scan *scan, const char *link)
{
    char *target = realpath(link, NULL), *top = realpath(scan->top, NULL);
    bool is_above = target && top && text_starts_with(text_of(top), target) &&
                    (top[strlen(target)] == '/' || strcmp(target, "/") == 0);
    free(target);
    free(top);
    return is_above;
}

static void follow_links(Scan *scan)
{
    scan->is_following_links = true;
    for (size_t i = 0; i < scan->links.count; i++) {
        const char *link = scan->links.items[i];
        struct stat status;
        if (stat(link, &status) != 0)
            note_left_out(scan, link, errno == ENOENT ? "the link leads nowhere" : strerror(errno));
        else if (S_ISDIR(status.st_mode) && leads_above_top(scan, link))
            note_left_out(scan, link, "the link leads to a directory above the one searched");
        else
            add_entry(scan, link, &status);
    }
}

bool listing_add(Listing *listing, const char *path, size_t input, Outcomes *outcomes, Error *err)
{
    struct stat status = {0};
    if (strcmp(path, "-") != 0 && stat(path, &status) != 0)
        return error_set(err, "%s: %s", path, strerror(errno));
    if (!S_ISDIR(status.st_mode)) {
        VEC_PUSH(listing, (ListedFile){path, input, true});
        return true;
    }
    Scan scan = {listing, input, outcomes, path};
    is_first_visit(&scan, &status);
    bool listed = add_directory(&scan, path) || error_set(err, "%s: %s", path, strerror(errno));
    follow_links(&scan);
    for (size_t i = 0; i < scan.devices.count; i++)
        free(scan.devices.items[i].seen_inodes.slots);
    free(scan.devices.items);
    free((void *)scan.links.items);
    return listed;
}
