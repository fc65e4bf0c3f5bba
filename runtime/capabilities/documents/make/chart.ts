import { createCanvas } from "@napi-rs/canvas";
import type { Chart } from "../inputs.ts";
import { type Area, colorAt, numeral, Pen } from "./chart-pen.ts";
import { drawPlot } from "./chart-plot.ts";
import { COLORS } from "./style.ts";

const [WIDTH, HEIGHT, MARGIN] = [800, 460, 24];
const DENSITY = 2;

/** As a PNG. `textScale` is for a chart that will be shown small. */
export function drawChart(chart: Chart, textScale = 1): Buffer {
  const { type, title = "", unit = "", labels, series, horizontal, stacked } = chart;
  const size = 14 * textScale;
  const rowHeight = size * (stacked ? 1.7 : 0.7 + series.length);
  const height =
    type === "bar" && horizontal ? Math.min(Math.max(HEIGHT, labels.length * rowHeight + 140), 1400) : HEIGHT;
  const canvas = createCanvas(WIDTH * DENSITY, Math.round(height * DENSITY));
  const context = canvas.getContext("2d");
  context.scale(DENSITY, DENSITY);
  context.fillStyle = `#${COLORS.paper}`;
  context.fillRect(0, 0, WIDTH, height + 1);

  const pen = new Pen(context, size);
  const names = series.map(({ name = "" }) => name);
  pen.requireLetters([title, unit, ...labels, ...names].join(""));

  const maxWidth = WIDTH - 2 * MARGIN;
  let top = MARGIN;
  if (title) {
    const fitting = (size * 1.5 * maxWidth) / pen.widthOf(title, { size: size * 1.5, bold: true });
    const titleSize = Math.max(Math.min(size * 1.5, Math.floor(fitting)), size);
    pen.write(title, MARGIN, top + size * 0.7, { size: titleSize, bold: true, maxWidth });
    top += size * 2.1;
  }
  if (unit) {
    pen.write(unit, MARGIN, top + size * 0.5, { color: COLORS.muted, maxWidth });
    top += size * 1.8;
  }
  if (type !== "pie" && (names.length > 1 || (names[0] && !title))) top = drawLegend(names, top, pen);

  const area = { left: MARGIN, top: top + size, right: WIDTH - MARGIN, bottom: height - MARGIN };
  (type === "pie" ? drawPie : drawPlot)(chart, area, pen);
  return canvas.toBuffer("image/png");
}

/** Gives where it ends. */
function drawLegend(names: readonly string[], top: number, pen: Pen): number {
  const maxWidth = WIDTH / 3;
  let [x, y] = [MARGIN, top + pen.size * 0.6];
  for (const [index, name] of names.entries()) {
    const width = Math.min(pen.widthOf(name), maxWidth) + pen.size * 1.2;
    if (x + width > WIDTH - MARGIN) [x, y] = [MARGIN, y + pen.size * 1.5];
    pen.key(index, name, x, y, maxWidth);
    x += width + pen.size * 1.4;
  }
  return y + pen.size;
}

function drawPie({ labels, series }: Chart, { left, top, right, bottom }: Area, pen: Pen): void {
  const { context, size } = pen;
  const values = series[0]?.values.map((value) => value ?? 0) ?? [];
  const total = values.reduce((sum, value) => sum + value, 0);
  const radius = Math.min((bottom - top) / 2, 165);
  const [x, y] = [left + radius + 10, (top + bottom) / 2];
  const step = Math.min(size * 2.2, (bottom - top) / values.length);
  const keyLeft = x + radius + 40;
  const figuresWidth = pen.widest(values.map((value) => numeral(value))) + size * 5.5;
  const keyRight = Math.min(right, keyLeft + pen.widest(labels.map(String)) + size * 3 + figuresWidth);

  let angle = -Math.PI / 2;
  for (const [index, value] of values.entries()) {
    const end = angle + (value / total) * 2 * Math.PI;
    context.beginPath();
    context.arc(x, y, radius, angle, end);
    context.arc(x, y, radius * 0.55, end, angle, true);
    context.closePath();
    Object.assign(context, { fillStyle: colorAt(index), strokeStyle: `#${COLORS.paper}`, lineWidth: 2 });
    context.fill();
    context.stroke();
    angle = end;

    const line = y + (index - (values.length - 1) / 2) * step;
    pen.key(index, String(labels[index]), keyLeft, line, keyRight - keyLeft - figuresWidth - size * 1.2);
    pen.write(numeral(value), keyRight - size * 4.5, line, { align: "right", color: COLORS.muted });
    pen.write(`${((value / total) * 100).toFixed(1)}%`, keyRight, line, { align: "right", bold: true });
  }
}
