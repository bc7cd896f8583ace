/** The colour and the word for each thing that a thread can be doing. */
import type { ACTIVITIES } from "../../data/activities";
import { theme } from "./theme";

type Activity = (typeof ACTIVITIES)[number];

const LOOKS: Record<Activity, Record<"title" | "light" | "dark", string>> = {
  running: { title: "running", light: "#3f9d58", dark: "#4fb46a" },
  lock: { title: "lock", light: "#d9452f", dark: "#ec6650" },
  io: { title: "I/O", light: "#3a7fd5", dark: "#5b9bea" },
  wait: { title: "wait", light: "#e9a526", dark: "#dba239" },
  gc: { title: "GC", light: "#9457cf", dark: "#ad7be2" },
  pinned: { title: "pinned", light: "#d6569f", dark: "#e576b5" },
  idle: { title: "idle", light: "#d5d8de", dark: "#3d424b" },
};

export const activityTitle = (activity: Activity) => LOOKS[activity].title;
export const activityColour = (activity: Activity) => LOOKS[activity][theme.mode];
