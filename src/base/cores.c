#include "base/cores.h"

#include "base/buffer.h"
#include "base/memory.h"

#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <unistd.h>

/* A line of mountinfo: ID PARENT DEVICE TOP POINT OPTIONS... - TYPE SOURCE CONTROLLERS */
enum { MOUNT_TOP_FIELD = 3 };

static FILE *open_in(Text directory, const char *name)
{
    char path[PATH_MAX];
    int size = snprintf(path, sizeof path, "%.*s/%s", TEXT_ARGS(directory), name);
    return size < PATH_MAX ? fopen(path, "r") : NULL;
}

/* Takes what precedes the separator off `rest`. */
static Text take_field(Text *rest, const char *separator)
{
    size_t size = text_find(*rest, separator);
    Text field = text_slice(*rest, 0, size);
    *rest = text_slice(*rest, size + strlen(separator), rest->size);
    return field;
}

static bool lists_cpu(Text controllers)
{
    while (controllers.size)
        if (text_is(take_field(&controllers, ","), "cpu"))
            return true;
    return false;
}

/* The file's first or second word; 0 when that is no number, as "max" is. */
static long long read_number(Text directory, const char *name, bool is_second)
{
    char line[64] = "";
    FILE *file = open_in(directory, name);
    if (!file)
        return 0;
    bool has_line = fgets(line, sizeof line, file);
    fclose(file);
    return has_line ? strtoll(line + (is_second ? strcspn(line, " ") : 0), NULL, 10) : 0;
}

static unsigned quota_in(Text directory, bool is_v2)
{
    long long quota = read_number(directory, is_v2 ? "cpu.max" : "cpu.cfs_quota_us", false);
    long long period = read_number(directory, is_v2 ? "cpu.max" : "cpu.cfs_period_us", is_v2);
    return quota > 0 && period > 0 ? (unsigned)LESSER((quota - 1) / period + 1, UINT_MAX)
                                   : UINT_MAX;
}

/* Appends the path of our cgroup below `top`, the one that is mounted. */
static void append_own_group(Buffer *path, const char *root, Text top, bool is_v2)
{
    FILE *groups = open_in(text_of(root), "proc/self/cgroup");
    if (!groups)
        return;
    top.size -= text_is(top, "/");
    char *line = NULL;
    for (size_t capacity = 0; getline(&line, &capacity, groups) > 0;) {
        Text group = {line, strcspn(line, "\n")};
        take_field(&group, ":");
        Text controllers = take_field(&group, ":");
        if ((is_v2 ? !controllers.size : lists_cpu(controllers)) && group.size > top.size &&
            text_equal(text_slice(group, 0, top.size), top) && group.data[top.size] == '/')
            buffer_text(path, text_slice(group, top.size, group.size));
    }
    free(line);
    fclose(groups);
}

static unsigned quota_of_mount(const char *root, Text line)
{
    Text mount = take_field(&line, " - "), type = take_field(&line, " ");
    take_field(&line, " ");
    bool is_v2 = text_is(type, "cgroup2");
    if (!is_v2 && !(text_is(type, "cgroup") && lists_cpu(line)))
        return UINT_MAX;
    for (int i = 0; i < MOUNT_TOP_FIELD; i++)
        take_field(&mount, " ");
    Text top = take_field(&mount, " ");
    Buffer path = {0};
    buffer_string(&path, root);
    buffer_text(&path, take_field(&mount, " "));
    size_t point_size = path.size;
    append_own_group(&path, root, top, is_v2);
    unsigned cores = quota_in(buffer_as_text(&path), is_v2);
    while (path.size > point_size) {
        if (path.data[--path.size] == '/') {
            unsigned above = quota_in(buffer_as_text(&path), is_v2);
            cores = LESSER(cores, above);
        }
    }
    free(path.data);
    return cores;
}

unsigned cores_quota(const char *root)
{
    unsigned cores = UINT_MAX;
    FILE *mounts = open_in(text_of(root), "proc/self/mountinfo");
    if (!mounts)
        return cores;
    char *line = NULL;
    for (size_t capacity = 0; getline(&line, &capacity, mounts) > 0;) {
        unsigned quota = quota_of_mount(root, (Text){line, strcspn(line, "\n")});
        cores = LESSER(cores, quota);
    }
    free(line);
    fclose(mounts);
    return cores;
}

unsigned cores_available(void)
{
    long cores = sysconf(_SC_NPROCESSORS_ONLN);
#ifdef CPU_COUNT
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        cores = CPU_COUNT(&allowed);
#endif
    unsigned quota = cores_quota("");
    return cores < 1 ? 1 : LESSER((unsigned)cores, quota);
}
