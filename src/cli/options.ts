import { InvalidArgumentError, Option } from 'commander';

/** `--format`, whose first choice is the default. */
export function formatOption(...formats: [string, ...string[]]): Option {
  const option = new Option('--format <format>', 'how to print the result').choices(formats).default(formats[0]);
  return option.argParser((value) => {
    if (formats.includes(value.toLowerCase())) return value.toLowerCase();
    throw new InvalidArgumentError(`Use one of: ${formats.join(', ')}.`);
  });
}

/** An argument parser for a whole number in a range. */
export function wholeNumber(min: number, max: number = Number.MAX_SAFE_INTEGER): (value: string) => number {
  return (value) => {
    const number = /^\d+$/.test(value) ? Number(value) : Number.NaN;
    if (number >= min && number <= max) return number;
    const range = max === Number.MAX_SAFE_INTEGER ? `of ${min} or more` : `from ${min} to ${max}`;
    throw new InvalidArgumentError(`Use a whole number ${range}.`);
  };
}

/** An argument parser for an option that may be given several times. */
export function repeated(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}
