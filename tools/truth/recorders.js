// Each recorder turns its options and a file's name into an option of `java`.
import { fetched } from "../../tests/support/program.js";

export const AGENT = process.env.AGENT ?? fetched("agent");

export const asprof = (options) => (file) => `-agentpath:${AGENT}=start,${options},file=${file}`;
export const jdk = (options) => (file) => `-XX:StartFlightRecording=${options},filename=${file}`;
