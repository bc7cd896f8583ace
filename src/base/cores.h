/* How many cores this process may keep busy, which in a container is fewer than the host has. */
#pragma once

/* The least of the cores online, the CPU affinity and the cgroup's quota. At least 1. */
unsigned cores_available(void);

/* The tightest CPU quota of this process's cgroups and those above them, in cores, rounded up;
 * UINT_MAX when there is none. `root` is put before every path, and is "" outside tests. */
unsigned cores_quota(const char *root);
