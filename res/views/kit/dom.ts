/** Building blocks. Text only ever enters the page as a text node or an attribute's value. */

export type Child = Node | string | false | undefined;
type Attributes = Record<string, string | boolean | undefined>;

export function fill(element: Element, ...children: Child[]): void {
  element.replaceChildren(...children.filter((child): child is Node | string => Boolean(child)));
}

export function el<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes))
    if (value !== undefined && value !== false)
      element.setAttribute(name, value === true ? "" : value);
  fill(element, ...children);
  return element;
}

export function button(
  label: Child | Child[],
  onClick: (self: HTMLButtonElement) => void,
  attributes: Attributes = {},
): HTMLButtonElement {
  const element = el("button", { type: "button", ...attributes }, ...[label].flat());
  element.addEventListener("click", () => onClick(element));
  return element;
}

/** A row of buttons of which one is chosen. */
export function choices<Value extends string>(
  name: string,
  options: readonly (readonly [Value, Child | Child[]])[],
  chosen: string,
  choose: (value: Value) => void,
): HTMLElement {
  const buttons = options.map(([value, label]) =>
    button(label, () => choose(value), { "aria-pressed": String(value === chosen) }),
  );
  return el("div", { class: "choices", role: "group", "aria-label": name }, ...buttons);
}

/** Replaces a bar's content. The keyboard's focus stays on the button in the same place. */
export function refill(element: HTMLElement, ...children: Child[]): void {
  const buttons = () => [...element.querySelectorAll("button")];
  const focused = buttons().indexOf(document.activeElement as HTMLButtonElement);
  fill(element, ...children);
  buttons()[focused]?.focus();
}

export function swatch(background: string, className = "swatch"): HTMLElement {
  const element = el("i", { class: className });
  element.style.background = background;
  return element;
}

export function muted(text: string): HTMLElement {
  return el("span", { class: "muted" }, text);
}

/** Shows a value in a field, unless the user is typing there. */
export function showValue(field: HTMLInputElement, value: string): void {
  if (document.activeElement !== field) field.value = value;
}

/** Follows the main button from `start` until it is released. */
export function followDrag(
  start: PointerEvent,
  move: (event: PointerEvent, isDone: boolean) => void,
): void {
  const target = start.currentTarget as HTMLElement;
  const done = new AbortController();
  const { signal } = done;
  target.setPointerCapture(start.pointerId);
  let last = start;
  const follow = (event: PointerEvent) => {
    last = event;
    move(event, false);
  };
  const finish = () => {
    done.abort();
    move(last, true);
  };
  target.addEventListener("pointermove", follow, { signal });
  target.addEventListener("pointerup", finish, { signal });
  target.addEventListener("pointercancel", finish, { signal });
  move(start, false);
}
