/* The threaded path on real recordings, for TSan above all; and how many threads there are. */
#include "../support/convert.h"

#include "base/cores.h"
#include "base/memory.h"

#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

static void many_jobs_give_what_one_gives(void **state)
{
    assert_int_equal(symlink(SAMPLES, "samples"), 0);
    Buffer chunks = {0};
    for (int i = 0; i < 12; i++)
        buffer_printf(
            &chunks,
            "chunk start=%d000\njdk.ExecutionSample at=%d000 stack=A.a;A.m%d times=20000\n"
            "jdk.ExecutionSample at=%d500 stackkey=2 times=20000\n%s",
            i, i, i, i, i % 2 ? "" : "jdk.ExecutionSample stack=B.b\n");
    write_recording("long.jfr", buffer_as_string(&chunks));
    free(chunks.data);
    char *alone = strdup(run_with("-t --jobs 1 samples/ long.jfr out.collapsed").output);
    assert_contains(alone, "B.b");
    assert_string_equal(run_with("-t --jobs 8 samples/ long.jfr out.collapsed").output, alone);
    assert_int_equal(run_with("--jobs 8 samples/ long.jfr out.html").status, EXIT_DONE);
    free(alone);
}

/* Makes the directories above it too. */
static void put(const char *path, const char *text)
{
    char *copy = strdup(path);
    for (char *slash = copy; (slash = strchr(slash, '/')); *slash++ = '/') {
        *slash = '\0';
        mkdir(copy, 0700);
    }
    free(copy);
    write_file(path, text, strlen(text));
}

static void the_tightest_quota_of_cgroup_v2_counts(void **state)
{
    assert_int_equal(cores_quota("v2"), UINT_MAX);
    put("v2/proc/self/mountinfo", "20 1 8:1 / / rw - ext4 /dev/sda1 rw\n"
                                  "30 20 0:26 / /cg rw shared:4 - cgroup2 cgroup2 rw\n");
    put("v2/proc/self/cgroup", "1:name=systemd:/other\n0::/pods/pod/app\n");
    put("v2/cg/other/cpu.max", "100000 100000\n");
    put("v2/cg/pods/pod/app/cpu.max", "max 100000\n");
    assert_int_equal(cores_quota("v2"), UINT_MAX);
    put("v2/cg/pods/pod/app/cpu.max", "400000 50000\n");
    assert_int_equal(cores_quota("v2"), 8);
    put("v2/cg/pods/cpu.max", "250000 100000\n");
    assert_int_equal(cores_quota("v2"), 3);
    /* In a cgroup namespace, the container's own group is the top. */
    put("v2/proc/self/cgroup", "0::/\n");
    put("v2/cg/cpu.max", "10000 100000\n");
    assert_int_equal(cores_quota("v2"), 1);
}

static void the_tightest_quota_of_cgroup_v1_counts(void **state)
{
    put("v1/proc/self/mountinfo",
        "31 20 0:27 /docker/1f /cg/set ro - cgroup cgroup rw,cpuset\n"
        "32 20 0:28 /docker/1f /cg/cpu,cpuacct ro master:9 - cgroup cgroup rw,cpu,cpuacct\n");
    put("v1/proc/self/cgroup", "5:cpuset:/docker/1f/x\n4:cpu,cpuacct:/docker/1f/job\n");
    put("v1/cg/cpu,cpuacct/cpu.cfs_period_us", "100000\n");
    put("v1/cg/cpu,cpuacct/cpu.cfs_quota_us", "-1\n");
    assert_int_equal(cores_quota("v1"), UINT_MAX);
    put("v1/cg/cpu,cpuacct/cpu.cfs_quota_us", "600000\n");
    assert_int_equal(cores_quota("v1"), 6);
    put("v1/cg/cpu,cpuacct/job/cpu.cfs_period_us", "10000\n");
    put("v1/cg/cpu,cpuacct/job/cpu.cfs_quota_us", "20000\n");
    assert_int_equal(cores_quota("v1"), 2);
}

static void the_cores_follow_the_affinity(void **state)
{
#ifdef CPU_COUNT
    cpu_set_t all, one;
    assert_int_equal(sched_getaffinity(0, sizeof all, &all), 0);
    assert_int_equal(cores_available(), LESSER((unsigned)CPU_COUNT(&all), cores_quota("")));
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    assert_int_equal(sched_setaffinity(0, sizeof one, &one), 0);
    assert_int_equal(cores_available(), 1);
    assert_int_equal(sched_setaffinity(0, sizeof all, &all), 0);
#else
    skip();
#endif
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(many_jobs_give_what_one_gives),
        cmocka_unit_test(the_tightest_quota_of_cgroup_v2_counts),
        cmocka_unit_test(the_tightest_quota_of_cgroup_v1_counts),
        cmocka_unit_test(the_cores_follow_the_affinity),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
