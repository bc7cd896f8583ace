/** Tells an old browser so. It is a script of its own, in ES5, and runs before the viewer's. */

function refuse(lack: string): void {
  // The first reason is the best one.
  if (document.querySelector(".failure")) return;
  var page = document.getElementById("app") as HTMLElement;
  var message = page.firstChild as HTMLElement;
  message.className = "failure";
  message.setAttribute("role", "alert");
  message.textContent =
    `This browser is too old for the page: it lacks ${lack}. ` +
    "The page works from Chromium 111 (Chrome, Edge), Firefox 119 and Safari 17.2.";
}

/** Of all that the viewer uses, these came last to one browser or another. */
function missingFeature(): string | undefined {
  if (!window.DecompressionStream) return "DecompressionStream";
  if (!CanvasRenderingContext2D.prototype.reset) return "CanvasRenderingContext2D.reset";
  if (!("ariaBusy" in Element.prototype)) return "Element.ariaBusy";
  if (!CSS.supports("color", "oklch(0 0 0)")) return "oklch() colours";
  return undefined;
}

var missing = missingFeature();
if (missing) refuse(missing);

// The policy's hash lets no damaged script get as far as the parser, so the fault is the browser's.
addEventListener("error", function onError(event) {
  if (event.error instanceof SyntaxError && document.querySelector("#app > .empty"))
    refuse(`the syntax of the page's script (${event.error.message})`);
});
