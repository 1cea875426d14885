// What a model's key stands for: its name at the provider, its params, its instructions and its advisor.
import { createContext, html, useContext, useId, useState } from "./view.js";

/** By key. It is empty for an agent whose candidates are all bare models. */
export const Known = createContext({});

const uses = ({ max_uses: most }) => `${most === 1 ? "once" : `up to ${most} times`} in a call`;
const paramLines = (params) => Object.entries(params).map(([name, value]) => `${name}: ${JSON.stringify(value)}`);

export function Facts({ candidate: { provider, name, params, instructions, advisor } }) {
  return html`<span class="facts">
    <span>${name} <span class="role">from</span> ${provider}</span>
    ${paramLines(params).map((line) => html`<code>${line}</code>`)}
    ${advisor && html`<span>May consult <b>${advisor.model}</b> ${uses(advisor)}</span>`}
    ${instructions && html`<span class="told" tabindex="0">${instructions}</span>`}
  </span>`;
}

/** A model's key. Where there is more to say, pressing it says so. */
export function Model({ name }) {
  const [known, id, [isOpen, setOpen]] = [useContext(Known), useId(), useState(false)];
  if (!Object.hasOwn(known, name)) return name;
  return html`<button type="button" class="model" popovertarget=${id}>${name}</button><span
      id=${id} popover="auto" role="note" aria-label="What ${name} is"
      ontoggle=${(event) => setOpen(event.newState === "open")}
    >${isOpen && html`<strong>${name}</strong><${Facts} candidate=${known[name]} />`}</span>`;
}
