/** What a thread was doing; see docs/busy.md. */

export const ACTIVITY_FIELD = "activity";

export const IDLE = "idle";
/** All but the last make up busy time. */
export const ACTIVITIES = ["running", "lock", "io", "wait", "gc", "pinned", IDLE] as const;
export const IDLE_INDEX = ACTIVITIES.indexOf(IDLE);
