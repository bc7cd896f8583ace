import { fetched } from "../../tests/support/program.js";

export const AGENT = process.env.AGENT ?? fetched("agent");

export const asprof = (options) => (file) => `-agentpath:${AGENT}=start,${options},file=${file}`;
export const jdk = (options) => (file) => `-XX:StartFlightRecording=${options},filename=${file}`;
