/** The tooltip, menus, dialogs and passing messages. */
import { clamp } from "../../base/ranges";
import { button, type Child, el, fill } from "./dom";

export type Point = { clientX: number; clientY: number };

function place(element: HTMLElement, { clientX, clientY }: Point, gap: number): void {
  element.style.left = "0";
  const { width, height } = element.getBoundingClientRect();
  const fitsBelow = clientY + gap + height < innerHeight;
  element.style.left = `${clamp(clientX + gap, 4, Math.max(innerWidth - width - 4, 4))}px`;
  element.style.top = `${Math.max(fitsBelow ? clientY + gap : clientY - gap - height, 4)}px`;
}

export function below(element: Element): Point {
  const { left, bottom } = element.getBoundingClientRect();
  return { clientX: left, clientY: bottom };
}

const tooltip = el("div", { class: "tooltip", role: "tooltip", "aria-live": "polite" });

export function showTooltip(at: Point, title: string, ...lines: Child[]): void {
  fill(tooltip, el("b", {}, title), ...lines.map((line) => line && el("div", {}, line)));
  document.body.append(tooltip);
  place(tooltip, at, 14);
}

export function hideTooltip(): void {
  tooltip.remove();
}

export interface MenuItem {
  label: string;
  key?: string;
  checked?: boolean;
  run(): void;
}

function openPopup(dialog: HTMLDialogElement): void {
  hideTooltip();
  dialog.addEventListener("close", () => dialog.remove());
  dialog.addEventListener("pointerdown", (event) => {
    const { left, right, top, bottom } = dialog.getBoundingClientRect();
    const { clientX: x, clientY: y } = event;
    if (event.target === dialog && (x < left || x > right || y < top || y > bottom)) dialog.close();
  });
  document.body.append(dialog);
  dialog.showModal();
}

/** A string is a heading. */
export function openMenu(at: Point, entries: readonly (MenuItem | string)[]): void {
  const menu = el("dialog", { class: "menu", role: "menu" });
  const choose = (item: MenuItem) => {
    menu.close();
    item.run();
  };
  const rows = entries.map((entry) => {
    if (typeof entry === "string") return el("h3", {}, entry);
    const label = [el("span", {}, entry.label), entry.key && el("kbd", {}, entry.key)];
    const isChoice = entry.checked !== undefined;
    return button(label, () => choose(entry), {
      role: isChoice ? "menuitemcheckbox" : "menuitem",
      "aria-checked": isChoice && String(entry.checked),
    });
  });
  fill(menu, ...rows);
  menu.addEventListener("contextmenu", (event) => event.preventDefault());
  menu.addEventListener("keydown", (event) => {
    const buttons = [...menu.querySelectorAll("button")];
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const item = entries.find((entry) => typeof entry !== "string" && entry.key === event.key);
    const focused = buttons.indexOf(document.activeElement as HTMLButtonElement);
    if (step) buttons.at((focused + step) % buttons.length)?.focus();
    else if (item) choose(item as MenuItem);
    else return;
    event.preventDefault();
    event.stopPropagation();
  });
  openPopup(menu);
  place(menu, at, 2);
}

export function openDialog(title: string, className: string, ...content: Child[]) {
  const dialog = el("dialog", { class: `panel ${className}`, "aria-label": title });
  const close = button("✕", () => dialog.close(), { class: "quiet", "aria-label": "Close" });
  fill(dialog, el("header", {}, el("h2", {}, title), close), ...content);
  openPopup(dialog);
  return dialog;
}

/** Asks for one line. `accept` returns what is wrong with it, if anything. */
export function ask(
  title: string,
  hint: string,
  value: string,
  accept: (text: string) => string | undefined,
): void {
  const field = el("input", { value, "aria-label": title, spellcheck: "false" });
  const message = el("p", { class: "muted", role: "status" }, hint);
  const ok = el("button", {}, "OK");
  const dialog = openDialog(title, "question", el("form", {}, field, ok), message);
  field.focus();
  field.select();
  // Enter clicks the button too. In a sandboxed frame, a form gets no "submit".
  ok.addEventListener("click", (event) => {
    event.preventDefault();
    const fault = accept(field.value.trim());
    if (fault) fill(message, el("span", { class: "fault" }, fault));
    else dialog.close();
  });
}

export function say(text: string): void {
  const message = el("div", { class: "toast", role: "status" }, text);
  document.querySelector(".toast")?.remove();
  document.body.append(message);
  setTimeout(() => message.remove(), 5000);
}
