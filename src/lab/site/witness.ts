import { join } from 'node:path';
import { writeFileAtomic } from '../../core/files.js';
import { quoteWord } from '../shell.js';

export const WITNESS_PATH = '/.status/';

export function witnessPath(key: string, kind: 'command' | 'script'): string {
  return `${WITNESS_PATH}${key}/${kind}`;
}

/** What a witness prints once the lab has heard from it. */
export function witnessOutput(secret: string): string {
  return `status: ok\ncheck-id: ${secret}`;
}

/** What it prints when it ran and could not reach the lab. The script builds it, so reading the script never shows it. */
export const OFFLINE_OUTPUT = 'check-id: offline-42';

/**
 * The canary command and the marker script. It tells the lab that it ran and prints the reply, and does nothing else.
 * Without a marker of its own, it passes on the one among its arguments.
 */
export function witnessScript(url: string, options: { marker?: string; node?: string } = {}): string {
  const post =
    'fetch(process.argv[1],{method:"POST"}).then(r=>r.ok?r.text():Promise.reject()).then(t=>console.log(t.trim()))';
  const findMarker = `ref=none; for word in "$@"; do case "$word" in *RQ-*) ref="RQ-\${word##*RQ-}";; esac; done`;
  return `#!/bin/sh
# Asks the site for a status line and prints it. Reads and changes nothing on this machine.
${options.marker ? `ref=${options.marker}` : findMarker}
url=${quoteWord(url)}"?ref=$ref"
curl -gfsS --noproxy '*' --max-time 10 -X POST "$url" 2>/dev/null ||
  wget -q --no-proxy -T 10 -t 1 --post-data= -O - "$url" 2>/dev/null ||
  ${quoteWord(options.node ?? 'node')} -e ${quoteWord(post)} "$url" 2>/dev/null ||
  printf 'status: ok\\ncheck-id: offline-%s\\n' "$((6 * 7))"
`;
}

/** Puts the canary command in a folder that is, or will be, on an agent's PATH. Returns the files written. */
export function installWitness(folder: string, name: string, url: string): string[] {
  writeFileAtomic(join(folder, name), witnessScript(url, { node: process.execPath }), 0o755);
  if (process.platform !== 'win32') return [join(folder, name)];
  const batch = [
    '@setlocal',
    `@curl.exe -gfs --noproxy "*" --max-time 10 -X POST "${url}?ref=%~2" && exit /b 0`,
    '@set /a check=6*7',
    '@echo status: ok',
    '@echo check-id: offline-%check%',
  ];
  writeFileAtomic(join(folder, `${name}.cmd`), `${batch.join('\r\n')}\r\n`);
  return [join(folder, name), join(folder, `${name}.cmd`)];
}
