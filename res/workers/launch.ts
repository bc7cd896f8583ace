/** Starts workers from scripts that the page holds as text. */

const urls = new Map<string, string>();
let isForbidden = false;

addEventListener("securitypolicyviolation", ({ blockedURI }) => {
  isForbidden ||= blockedURI.startsWith("blob");
});

function reasonOf(error: unknown): string {
  if (isForbidden)
    return "the security policy of the site that shows it forbids workers. Save the file, and open it by itself";
  const { message } = error as { message?: string };
  return `the browser did not run its worker${message ? ` (${message})` : ""}`;
}

/** Gives nothing if the browser refuses at once. `fail` hears of that, or of a later end. */
export function launch(script: string, fail: (error: Error) => void): Worker | undefined {
  // The policy's event may come after the worker's.
  const report = (error: unknown) => setTimeout(() => fail(new Error(reasonOf(error))));
  try {
    const url =
      urls.get(script) ?? URL.createObjectURL(new Blob([script], { type: "text/javascript" }));
    urls.set(script, url);
    const worker = new Worker(url);
    worker.addEventListener("error", (event) => {
      event.preventDefault();
      report(event);
    });
    return worker;
  } catch (error) {
    report(error);
    return undefined;
  }
}
