import fc from 'fast-check';
import { expect } from 'vitest';
import { fuzz, mutatedText } from '../../../test/support/fuzz.js';
import { backtrackingOf } from './backtracking.js';
import { checkConfig } from './file/config.js';

const PATTERNS = [
  /^(\w+\s?)*$/,
  /^([a-z]([-.\w]*[a-z])*)@(?:[\da-z-]{1,63}\.)+\p{L}{2,}$/u,
  /^(?:[^"\\]|\\.)*"(?<rest>\x41|\u0042){4}?/,
  /((a{2}){3}|[^\d\]-]+?)+\b/,
].map(({ source }) => source);

fuzz('patterns that may backtrack', mutatedText([...PATTERNS, '#^(a|aa)+$#i', '(?i)(x*)*y']), (pattern) => {
  const verdict = backtrackingOf(pattern);
  if (!/\)[+*{]/.test(pattern)) expect(verdict).toBeUndefined();
});

const SETTINGS = [
  'services:\n  web:\n    environment:\n      - FLASK_DEBUG=1\n      - "NODE_TLS_REJECT_UNAUTHORIZED=0"\n',
  'server.error.include-stacktrace=always\nmanagement.endpoints.web.exposure.include=*\n',
  'export APP_DEBUG=true # for now\nENV DJANGO_DEBUG=True\ndisplay_errors = On\n',
  '<configuration>\n<system.web><compilation debug="true" /></system.web>\n</configuration>\n',
];
const paths = fc.constantFrom('docker-compose.yml', 'application.properties', '.env', 'Web.config');

fuzz('settings files, for unsafe settings', fc.tuple(paths, mutatedText(SETTINGS)), ([path, text]) => {
  const lines = text.split('\n');
  for (const { line, note } of checkConfig(path, text).notices)
    expect(lines[line - 1]?.toLowerCase()).toContain(note.split(' is ')[0]?.toLowerCase());
});
