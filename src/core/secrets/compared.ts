// In `"x".equals(password)` and `"x" == password`, the value stands before its name.
import { leadOf, type Span } from './span.js';

const COMPARISON = String.raw`\s?[=!]==?\s?|\s(?:eq|ne)\s|\.(?:[eE]quals\w{0,10}|contentEquals|compareTo|eql\?)\(`;
/** What leads to the name, as in `request.getParameter("password")`. */
const ACCESS = String.raw`[\w$@.:>([-]{0,80}["']?`;
const COMPARED = new RegExp(String.raw`(["'\x60])(?<value>[^"'\x60]{1,200})\1(?:${COMPARISON})${ACCESS}$`, 'd');

export function valueComparedWith(text: string, name: Span): Span | undefined {
  const lead = leadOf(text, name.start);
  const value = COMPARED.exec(lead)?.indices?.groups?.value;
  const offset = name.start - lead.length;
  return value && { start: offset + value[0], end: offset + value[1] };
}
