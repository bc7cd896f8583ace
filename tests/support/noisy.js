// A recording whose page is large enough to be coarsened.
import { recording, seededRandom } from "./program.js";

export const SPIKE = [400_000, 403_000];

/** Twenty minutes of samples that hardly compress, a long tail of stacks, and a spike. */
export function noisyRecording() {
  const random = seededRandom(5);
  const samples = Array.from({ length: 300_000 }, (_, i) => {
    const stack =
      i % 5 ? `A.run;A.f${random(30)}` : `A.run;B.g${random(60)};C.h${random(60)};D.i${random(60)}`;
    return `jdk.ExecutionSample at=${4 * i} thread=web-${random(40)} state=DEFAULT stack=${stack}`;
  });
  return recording(`chunk length=1200000 producer=asprof
${samples.join("\n")}
jdk.ExecutionSample at=${SPIKE[0]} thread=web-1 state=DEFAULT stack=A.run;A.spike times=3000 every=1
jdk.CPULoad jvmUser=0.25 jvmSystem=0.0 machineTotal=0.5 times=1200 every=1000`);
}
