// What well-known programs do with their arguments. Each entry follows the program's own manual page.

export type Program =
  /** A POSIX shell: `-c` makes its first operand a script. */
  | { kind: 'shell' }
  /** The value of a `code` option is source text. Without one, the first operand is a file, or with `inline` the text. */
  | { kind: 'interpreter'; code: RegExp; valued?: RegExp; inline?: true }
  /** After its options and `operands` come the words of another command, which with `joins` a shell parses again. */
  | { kind: 'wrapper'; valued?: RegExp; operands?: number; joins?: true; code?: RegExp }
  /** It runs a command only after one of these words. */
  | { kind: 'host'; verbs: RegExp; next: Program }
  /** It parses its whole command line itself, by rules that no quoting for a POSIX shell meets. */
  | { kind: 'windows' }
  /** It runs what it reads on standard input as a shell script. */
  | { kind: 'batch' }
  /** It never runs an operand. With `opens`, it reads, changes or deletes the file that one names. */
  | { kind: 'plain'; opens?: true };

const CONTAINER_OPTIONS =
  /^(-[aceEfhlmpuvw]|--(add-host|cap-add|cap-drop|cpus|device|dns|entrypoint|env|env-file|gpus|hostname|label|memory|mount|name|net|network|pids-limit|platform|publish|pull|restart|security-opt|tmpfs|ulimit|user|volume|volumes-from|workdir))$/;
const IN_FOLDER = /^(?!-)[^\uFFFC]*[/\\]/;
const SHELL_OPTION = /^(-c|--command)$/;

const TABLE: [names: string, Program][] = [
  ['sh bash rbash zsh ksh mksh dash ash csh tcsh fish', { kind: 'shell' }],
  ['cmd powershell pwsh', { kind: 'windows' }],
  ['at batch', { kind: 'batch' }],
  ['python pypy py', { kind: 'interpreter', code: /^-[A-Za-z]*c$/, valued: /^-[WX]$/ }],
  ['perl ruby', { kind: 'interpreter', code: /^-[A-Za-z\d]*[eE]$/, valued: /^-[Ir]$/ }],
  ['node nodejs bun', { kind: 'interpreter', code: /^(-p?e|-p|--eval|--print)$/, valued: /^(-r|--require|--import)$/ }],
  ['php', { kind: 'interpreter', code: /^-[rBRE]$/, valued: /^-[cd]$/ }],
  ['lua luajit rscript osascript groovy julia', { kind: 'interpreter', code: /^(-e|--eval)$/ }],
  ['awk gawk mawk nawk', { kind: 'interpreter', code: /^(-[ef]|--source)$/, valued: /^-[Fv]$/, inline: true }],
  ['sed', { kind: 'interpreter', code: /^(-[A-Za-z]*[ef]|--expression)$/, inline: true }],
  ['deno', { kind: 'host', verbs: /^eval$/, next: { kind: 'interpreter', code: /^-p$/, inline: true } }],
  ['sudo doas pkexec', { kind: 'wrapper', valued: /^(-[CDghpRTuU]|--(user|group|chdir))$/ }],
  ['su', { kind: 'wrapper', valued: /^-[gGs]$/, operands: 1, code: /^(-l?c|--command)$/ }],
  ['runuser', { kind: 'wrapper', valued: /^-[gGlsu]$/, code: SHELL_OPTION }],
  ['script', { kind: 'wrapper', operands: 1, code: /^(-[a-z]*c|--command)$/ }],
  ['flock', { kind: 'wrapper', valued: /^-[wE]$/, operands: 1, code: SHELL_OPTION }],
  ['env', { kind: 'wrapper', valued: /^(-[uC]|--unset|--chdir)$/, code: /^(-S|--split-string)$/ }],
  ['timeout', { kind: 'wrapper', valued: /^(-[sk]|--signal|--kill-after)$/, operands: 1 }],
  ['chroot taskset chrt gosu su-exec setuidgid', { kind: 'wrapper', operands: 1 }],
  ['nohup setsid busybox exec command unshare firejail proxychains torsocks prlimit', { kind: 'wrapper' }],
  ['nice ionice', { kind: 'wrapper', valued: /^-[cn]$/ }],
  ['stdbuf time strace ltrace', { kind: 'wrapper', valued: /^-[eiop]$/ }],
  ['nsenter', { kind: 'wrapper', valued: /^(-t|--target)$/ }],
  ['sshpass', { kind: 'wrapper', valued: /^-[dfpP]$/ }],
  ['xvfb-run', { kind: 'wrapper', valued: /^-[efnps]$/ }],
  ['xargs', { kind: 'wrapper', valued: /^-[adEILnPs]$/ }],
  ['npx', { kind: 'wrapper', valued: /^(-p|--package)$/, code: /^(-c|--call)$/ }],
  ['ssh', { kind: 'wrapper', valued: /^-[BbcDEeFIiJLlmOpQRSWw]$/, operands: 1, joins: true, code: /^-o$/ }],
  ['watch', { kind: 'wrapper', valued: /^(-n|--interval)$/, joins: true }],
  ['wsl', { kind: 'wrapper', valued: /^(-[du]|--cd|--user|--distribution)$/, joins: true }],
  ['adb', { kind: 'host', verbs: /^(shell|exec-out)$/, next: { kind: 'wrapper', joins: true } }],
  ['find', { kind: 'host', verbs: /^-(exec|ok)(dir)?$/, next: { kind: 'wrapper' } }],
  ['kubectl oc lxc incus', { kind: 'host', verbs: /^--$/, next: { kind: 'wrapper' } }],
  [
    'docker docker-compose podman nerdctl',
    { kind: 'host', verbs: /^(exec|run)$/, next: { kind: 'wrapper', valued: CONTAINER_OPTIONS, operands: 1 } },
  ],
  [
    `ls echo wc stat du df file ping dig host nslookup whois traceroute grep cut tr basename dirname readlink realpath
     md5sum sha1sum sha256sum sha512sum kill id date which`,
    { kind: 'plain' },
  ],
  [
    'cat head tail mkdir rmdir rm cp mv ln touch chmod chown uniq tee base64 gzip gunzip diff',
    { kind: 'plain', opens: true },
  ],
];

const PROGRAMS = new Map(
  TABLE.flatMap(([names, program]) => names.split(/\s+/).map((name) => [name, program] as const)),
);

/** `C:\Tools\Python3.12.exe` is `python3.12`. */
export function programName(word: string): string {
  return word
    .slice(Math.max(word.lastIndexOf('/'), word.lastIndexOf('\\')) + 1)
    .toLowerCase()
    .replace(/\.exe$/, '');
}

export function programNamed(word: string): Program | undefined {
  const name = programName(word);
  return PROGRAMS.get(name) ?? PROGRAMS.get(name.replace(/[\d.]{1,8}$/, ''));
}

/** Whether the program opens a word that starts so. What follows a fixed folder was meant to stay inside it. */
export function opensInFolder(name: string, start: string): boolean {
  const program = programNamed(name);
  return program?.kind === 'plain' && program.opens === true && IN_FOLDER.test(start);
}
