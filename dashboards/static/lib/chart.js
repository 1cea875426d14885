// Chart.js in the page's colours.
import { html, useEffect, useRef, useState } from "./view.js";

const DARK = matchMedia("(prefers-color-scheme: dark)");
const COLOURS = ["text", "muted", "faint", "line", "card", "accent", "good", "warn", "bad"];

function palette() {
  const style = getComputedStyle(document.body);
  Chart.defaults.font.family = style.fontFamily;
  return Object.fromEntries(COLOURS.map((name) => [name, style.getPropertyValue(`--${name}`).trim()]));
}

export const axis = (colours, { title, ticks, ...rest }) => ({
  border: { display: false },
  grid: { color: colours.line, drawTicks: false },
  title: { display: Boolean(title), text: title, color: colours.muted },
  ticks: { color: colours.muted, padding: 8, maxRotation: 0, ...ticks },
  ...rest,
});

function themed(colours, { tooltip, ...options }) {
  const look = { backgroundColor: colours.text, titleColor: colours.card, bodyColor: colours.card, padding: 10 };
  const plugins = { legend: { display: false }, tooltip: { ...look, displayColors: false, ...tooltip } };
  return { animation: false, maintainAspectRatio: false, plugins, ...options };
}

/** `describe(colours)` gives `{datasets, options, under, over}`; the last two draw on the canvas. */
export function Plot({ label, describe, shows, short }) {
  const [canvas, chart, drawing] = [useRef(), useRef(), useRef()];
  const [dark, setDark] = useState(DARK.matches);

  useEffect(() => {
    const follow = () => setDark(DARK.matches);
    DARK.addEventListener("change", follow);
    return () => {
      DARK.removeEventListener("change", follow);
      chart.current?.destroy();
    };
  }, []);

  useEffect(() => {
    const colours = palette();
    drawing.current = describe(colours);
    const [data, options] = [{ datasets: drawing.current.datasets }, themed(colours, drawing.current.options)];
    if (chart.current) return Object.assign(chart.current, { data, options }).update();
    const layer = (name) => (on) => {
      on.ctx.save();
      drawing.current[name]?.(on);
      on.ctx.restore();
    };
    const plugins = [{ id: "layers", beforeDatasetsDraw: layer("under"), afterDatasetsDraw: layer("over") }];
    chart.current = new Chart(canvas.current, { type: "scatter", data, options, plugins });
  }, [JSON.stringify(shows), dark]);

  return html`<div class=${short ? "plot short" : "plot"}>
    <canvas ref=${canvas} role="img" aria-label=${label} />
  </div>`;
}

export function stroke(context, colour, from, to, dash = []) {
  Object.assign(context, { strokeStyle: colour, lineWidth: 1 });
  context.setLineDash(dash);
  context.beginPath();
  context.moveTo(...from);
  context.lineTo(...to);
  context.stroke();
}

/** `entries` holds pairs of a mark's class and its meaning. */
export const Legend = ({ entries }) =>
  html`<ul class="legend">
    ${entries.map(([mark, meaning]) => html`<li><span class="mark ${mark}" />${meaning}</li>`)}
  </ul>`;
