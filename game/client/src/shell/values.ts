import { formatTime } from "./time.ts";

/** A score as text. Records hold integers, so with 2 `decimals` a value of 1234 reads 12.34. */
export function formatValue(value: number, unit: string | null, decimals?: number | null): string {
  if (unit === "ms" && value >= 0 && !decimals) return formatTime(value);
  const digits = decimals ?? 0;
  const figure = (value / 10 ** digits).toLocaleString(undefined, {
    minimumFractionDigits: digits,
    maximumFractionDigits: digits,
  });
  return unit ? `${figure} ${unit}` : figure;
}
