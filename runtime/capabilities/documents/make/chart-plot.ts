import type { Chart } from "../inputs.ts";
import { COLORS } from "./blocks.ts";
import { type Area, colorAt, numeral, type Pen } from "./chart-pen.ts";

const MAX_MARKED_POINTS = 31;

/** Where things lie on the canvas. */
interface Frame {
  readonly isSideways: boolean;
  /** The room that each label has along its axis. */
  readonly band: number;
  middleOf(label: number): number;
  placeOf(value: number): number;
}

export function drawPlot(chart: Chart, area: Area, pen: Pen): void {
  const labels = chart.labels.map(String);
  const ticks = ticksOf(chart);
  const isSideways = chart.type === "bar" && chart.horizontal === true;
  const { size } = pen;
  const [lowest = 0, next = 1] = ticks;
  const decimals = Math.min(Math.max(Math.ceil(-Math.log10(next - lowest) - 1e-6), 0), 20);
  const textOf = (tick: number): string =>
    tick.toLocaleString("en", { minimumFractionDigits: decimals, maximumFractionDigits: decimals });
  const tickWidth = pen.widest(ticks.map((tick) => textOf(tick)));
  const labelWidth = Math.min(pen.widest(labels), (area.right - area.left) * 0.4);

  const left = area.left + (isSideways ? labelWidth : tickWidth) + size * 0.7;
  const right = area.right - (isSideways ? tickWidth + size : size / 2);
  const band = (isSideways ? area.bottom - size * 1.6 - area.top : right - left) / labels.length;
  // The labels of a line are mostly times, of which some can be left out. Each bar needs its own.
  const isSlanted = !isSideways && chart.type === "bar" && labelWidth > band - 6;
  const slantWidth = Math.min(labelWidth, 140);
  const bottom = area.bottom - (isSlanted ? slantWidth * 0.65 + size * 1.2 : size * 1.6);

  const span = (next - lowest) * (ticks.length - 1);
  const [start, end] = isSideways ? [left, right] : [bottom, area.top];
  const frame: Frame = {
    isSideways,
    band,
    middleOf: (label) => (isSideways ? area.top : left) + band * (label + 0.5),
    placeOf: (value) => start + ((value - lowest) / span) * (end - start),
  };

  const tickEvery = isSideways ? Math.ceil(((tickWidth + size) * (ticks.length - 1)) / (right - left)) : 1;
  for (const [index, tick] of ticks.entries()) {
    const [at, text, color] = [frame.placeOf(tick), textOf(tick), COLORS.muted];
    pen.context.fillStyle = `#${tick === 0 ? COLORS.muted : COLORS.line}`;
    if (isSideways) pen.context.fillRect(at - 0.4, area.top, 0.8, bottom - area.top);
    else pen.context.fillRect(left, at - 0.4, right - left, 0.8);
    if (!isSideways) pen.write(text, left - size * 0.6, at, { align: "right", color });
    else if (index % tickEvery === 0) pen.write(text, at, bottom + size * 1.1, { align: "center", color });
  }

  const needed = isSideways
    ? size * 1.1
    : isSlanted
      ? size * 1.6
      : labelWidth + (chart.type === "bar" ? 6 : size);
  for (let index = 0; index < labels.length; index += Math.ceil(needed / band)) {
    const [at, label = ""] = [frame.middleOf(index), labels[index]];
    if (isSideways) pen.write(label, left - size * 0.6, at, { align: "right", maxWidth: labelWidth });
    else if (isSlanted) writeSlanted(label, at, bottom + size * 0.8, Math.min(slantWidth, at * 1.25), pen);
    else if (at + labelWidth / 2 < area.right + area.left)
      pen.write(label, at, bottom + size * 1.1, { align: "center", maxWidth: labelWidth });
  }
  (chart.type === "bar" ? drawBars : drawLines)(chart, frame, pen);
}

function writeSlanted(label: string, x: number, y: number, maxWidth: number, pen: Pen): void {
  pen.context.save();
  pen.context.translate(x, y);
  pen.context.rotate(-0.7);
  pen.write(label, 0, 0, { align: "right", maxWidth });
  pen.context.restore();
}

/** Round numbers that span the values. Bars begin at zero, or their lengths would mislead. */
function ticksOf({ type, labels, series, stacked }: Chart): number[] {
  const stackOf = (at: number, bound: typeof Math.max): number =>
    series.reduce((sum, { values }) => sum + bound(values[at] ?? 0, 0), 0);
  const values =
    type === "bar" && stacked
      ? labels.flatMap((_, at) => [stackOf(at, Math.min), stackOf(at, Math.max)])
      : series.flatMap((one) => one.values).filter((value) => value !== null);
  const [least, most] = [Math.min(...values), Math.max(...values)];
  const hasZero = type === "bar" || least < most / 2 || most - least <= Math.abs(most) * 1e-9;
  const [low, high] = hasZero ? [Math.min(least, 0), Math.max(most, 0)] : [least, most];

  const span = high - low || 1;
  const magnitude = 10 ** Math.floor(Math.log10(span / 5));
  const fine = ([1, 2, 5].find((factor) => factor * magnitude >= span / 6) ?? 10) * magnitude;
  const step = values.every(Number.isInteger) ? Math.max(fine, 1) : fine;
  // A bar's figure needs room beyond its end.
  const room = type === "bar" ? span * 0.06 : 0;
  const first = Math.floor((low < 0 ? low - room * 2 : low) / step);
  const last = Math.max(Math.ceil((high > 0 ? high + room : high) / step), first + 1);
  return Array.from({ length: last - first + 1 }, (_, index) => (first + index) * step);
}

function drawBars(
  { labels, series, stacked }: Chart,
  { isSideways, band, middleOf, placeOf }: Frame,
  pen: Pen,
): void {
  const lanes = stacked ? 1 : series.length;
  const thickness = Math.min((band * 0.74) / lanes, 72);
  const type = { size: pen.size * 0.9 };
  const figures = series.flatMap(({ values }) => values.map((value) => numeral(value ?? 0)));
  const hasFigures =
    !stacked && (isSideways ? type.size : pen.widest(figures, type)) <= (lanes > 1 ? thickness : band - 4);

  for (const at of labels.keys()) {
    const ends = { above: 0, below: 0 };
    for (const [index, { values }] of series.entries()) {
      const value = values[at] ?? null;
      if (value === null) continue;
      const side = value < 0 ? "below" : "above";
      const [from, to] = [placeOf(ends[side]), placeOf(ends[side] + value)];
      if (stacked) ends[side] += value;

      const middle = middleOf(at) + (stacked ? 0 : (index - (lanes - 1) / 2) * thickness);
      const [edge, width] = [middle - thickness * 0.47, thickness * 0.94];
      pen.context.fillStyle = colorAt(index);
      if (isSideways) pen.context.fillRect(from, edge, to - from, width);
      else pen.context.fillRect(edge, from, width, to - from);

      if (!hasFigures) continue;
      const beyond = (value < 0 ? -1 : 1) * type.size;
      if (isSideways)
        pen.write(numeral(value), to + beyond * 0.4, middle, {
          ...type,
          align: value < 0 ? "right" : "left",
        });
      else pen.write(numeral(value), middle, to - beyond * 0.8, { ...type, align: "center" });
    }
  }
}

function drawLines({ series }: Chart, { middleOf, placeOf }: Frame, { context }: Pen): void {
  for (const [index, { values }] of series.entries()) {
    const color = colorAt(index);
    Object.assign(context, { strokeStyle: color, fillStyle: color, lineWidth: 2.5, lineJoin: "round" });
    const isGap = (at: number): boolean => (values[at] ?? null) === null;
    context.beginPath();
    for (const [at, value] of values.entries()) {
      if (value !== null) context[isGap(at - 1) ? "moveTo" : "lineTo"](middleOf(at), placeOf(value));
    }
    context.stroke();

    for (const [at, value] of values.entries()) {
      if (value === null || (values.length > MAX_MARKED_POINTS && !(isGap(at - 1) && isGap(at + 1))))
        continue;
      context.beginPath();
      context.arc(middleOf(at), placeOf(value), 3.8, 0, 2 * Math.PI);
      context.fill();
    }
  }
}
