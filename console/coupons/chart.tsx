import "uplot/dist/uPlot.min.css";
import { useEffect, useRef, useState, type ReactNode } from "react";
import UPlot from "uplot";

interface Props {
  title: string;
  /** One for each bar. */
  labels: string[];
  values: number[];
  describe(value: number): string;
}

const HEIGHT = 130;
/** Counts and minor units are whole, so no tick may fall between two of them. */
const WHOLE_STEPS = Array.from({ length: 16 }, (_, power) =>
  [1, 2, 5].map((n) => n * 10 ** power),
).flat();

export function Chart(props: Props): ReactNode {
  const { title, labels, values, describe } = props;
  const box = useRef<HTMLDivElement>(null);
  const plot = useRef<UPlot>(null);
  const latest = useRef(props);
  const [pointedAt, setPointedAt] = useState<number | null>(null);

  useEffect(() => {
    const element = box.current as HTMLDivElement;
    const chart = new UPlot(options(element, latest, setPointedAt), [[], []], element);
    plot.current = chart;
    const resizing = new ResizeObserver(() =>
      chart.setSize({ width: element.clientWidth, height: HEIGHT }),
    );
    resizing.observe(element);
    const scheme = matchMedia("(prefers-color-scheme: dark)");
    scheme.onchange = () => chart.redraw();
    return () => {
      scheme.onchange = null;
      resizing.disconnect();
      chart.destroy();
    };
  }, []);

  useEffect(() => {
    latest.current = props;
    plot.current?.setData([[...props.values.keys()], props.values]);
  }, [props]);

  const total = describe(values.reduce((sum, value) => sum + value, 0));
  const pointed = pointedAt === null ? undefined : values[pointedAt];
  return (
    <figure className="chart">
      <figcaption>
        <strong>{title}</strong>
        <span className="muted">
          {pointed === undefined
            ? `${total} in this range`
            : `${labels[pointedAt ?? 0]}: ${describe(pointed)}`}
        </span>
      </figcaption>
      <div
        ref={box}
        role="img"
        aria-label={`${title} over time, at most ${describe(Math.max(0, ...values))} in one period`}
      />
    </figure>
  );
}

function options(
  element: HTMLElement,
  latest: { current: Props },
  onPoint: (index: number | null) => void,
): UPlot.Options {
  const colour = (name: string) => (): string => getComputedStyle(element).getPropertyValue(name);
  const axis = {
    stroke: colour("--muted"),
    font: `11px ${getComputedStyle(element).fontFamily}`,
    ticks: { show: false },
    incrs: WHOLE_STEPS,
  };
  return {
    width: element.clientWidth,
    height: HEIGHT,
    padding: [8, 24, 0, 0],
    legend: { show: false },
    cursor: { y: false, points: { show: false }, drag: { x: false } },
    hooks: { setCursor: [({ cursor }) => onPoint(cursor.idx ?? null)] },
    scales: {
      x: { time: false, range: (_, min, max) => [min - 0.5, max + 0.5] },
      y: { range: (_, min, max) => [Math.min(0, min), Math.max(1, max * 1.05)] },
    },
    axes: [
      {
        ...axis,
        size: 28,
        gap: 10,
        space: 70,
        grid: { show: false },
        values: (_, ticks) => ticks.map((tick) => latest.current.labels[tick] ?? ""),
      },
      {
        ...axis,
        size: (_, texts) => Math.max(56, ...(texts ?? []).map((text) => 12 + 6.5 * text.length)),
        space: 22,
        grid: { stroke: colour("--line"), width: 1 },
        values: (_, ticks) => ticks.map(latest.current.describe),
      },
    ],
    series: [
      {},
      {
        fill: colour("--accent"),
        width: 0,
        points: { show: false },
        paths: UPlot.paths.bars?.({ size: [0.7, 28] }),
      },
    ],
  };
}
