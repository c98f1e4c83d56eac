// The options of the file readers. Their complaints name flags, so the labels do too.
import { DATE_ORDERS, DECIMAL_MARKS, TIME_UNITS } from "../../trace/options.ts";

const CHOICES: Record<string, readonly string[]> = {
  timeUnit: TIME_UNITS,
  dateOrder: DATE_ORDERS,
  decimalMark: DECIMAL_MARKS,
};

interface ReadOptionsProps<Options> {
  names: (keyof Options & string)[];
  options: Options;
  isNeeded: boolean;
  onChange(options: Options): void;
}

export function ReadOptionsForm<Options>(props: ReadOptionsProps<Options>) {
  const { names, options, isNeeded, onChange } = props;
  return (
    <details open={isNeeded || names.some((name) => options[name])}>
      <summary>How to read it</summary>
      <div class="fields">
        {names.map((name) => {
          const value = (options[name] as string | undefined) ?? "";
          const set = ({ currentTarget }: { currentTarget: { value: string } }) =>
            onChange({ ...options, [name]: currentTarget.value.trim() || undefined });
          return (
            // biome-ignore lint/a11y/noLabelWithoutControl: either branch is its control
            <label key={name}>
              <code>--{name.replace(/[A-Z]/g, "-$&").toLowerCase()}</code>
              {CHOICES[name] ? (
                <select value={value} onChange={set}>
                  <option value="">Automatic</option>
                  {CHOICES[name].map((choice) => (
                    <option key={choice}>{choice}</option>
                  ))}
                </select>
              ) : (
                <input key={value} placeholder="Automatic" defaultValue={value} onChange={set} />
              )}
            </label>
          );
        })}
      </div>
    </details>
  );
}
