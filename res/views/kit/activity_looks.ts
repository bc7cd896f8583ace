/** The colour and the word for each thing that a thread can be doing. */
import { ACTIVITIES } from "../../data/activities";
import { theme } from "./theme";

type Activity = (typeof ACTIVITIES)[number];

const TITLES: Partial<Record<Activity, string>> = { io: "I/O", gc: "GC" };

export const activityTitle = (activity: Activity) => TITLES[activity] ?? activity;
export const activityColour = (activity: Activity) =>
  theme.activities[ACTIVITIES.indexOf(activity)];
