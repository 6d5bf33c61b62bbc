// Secrets that have no name, and are known by their place: in a command, a URL, a header or a key file.
import { MAX_VALUE_CHARACTERS } from './limits.js';
import { AFTER_OPTION } from './named.js';
import { POSSIBLE_SECRET, type SecretMatch } from './span.js';
import { isLongPhrase, isMixed, isWords, looksRandom, standsForValue } from './values.js';

interface Place {
  /** Its first group that matched is the secret. Every repeat is bounded, so a scan is linear. */
  pattern: RegExp;
  /** A quick test that every text with a match passes. Places that share one run it once. */
  needs?: RegExp;
  holds?(value: string): boolean;
  kind?: string;
}

const place = (source: string, flags = ''): RegExp => new RegExp(source, `dg${flags}`);

/** Between two words of a command, written as a line or as a list of arguments. */
const GAP = String.raw`(?:[ \t]{1,8}(?:\\\n[ \t]{0,40})?|["'],\s{0,40}(?=["']))`;
const ARGUMENT = String.raw`(?:"([^"\n]{1,200})"|'([^'\n]{1,200})'|((?!-)[^\s"'\x60\\]{1,200}))`;
const UP_TO_OPTION = String.raw`\b(?:[^\n|;]|\\\n){0,300}?[\s"']`;
const AN_OPTION = /-(?<=[\s"']-)[a-zA-Z-]/;
const A_PHRASE = /pass:/;
const A_REDIS_SETTING = /requirepass|masterauth/;
const option = (programs: string, letter: string, gap = `${GAP}?`): Place => ({
  pattern: place(String.raw`\b(?:${programs})${UP_TO_OPTION}-${letter}${gap}${ARGUMENT}`),
  needs: AN_OPTION,
});
const spacedSetting = (name: string): RegExp =>
  place(
    String.raw`(?:^|["'\x60]|\.conf:(?:\d{1,7}:)?)[ \t#+-]{0,40}${name}[ \t]{1,40}${ARGUMENT}(?=[ \t]{0,8}(?:$|["'\x60#]))`,
    'm',
  );
const HEADER_JOINT = String.raw`["']?\]?[ \t]{0,8}(?::|=>?|,)[ \t]{0,8}`;
const TO_END_OF_HEADER = String.raw`(?:[^\n\r"'\x60\\]|(?<==)"[^\s"\\][^"\n\\]{0,400}"){1,${MAX_VALUE_CHARACTERS}}`;
/** In a request's query these name a credential, whatever the value looks like. */
const QUERY_KEY = '(?:key|sig|signature|appid|auth)';
const QUOTED = String.raw`["']([^"'\n\\]{1,200})["']`;
const isKeyLike = (value: string): boolean => isMixed(value) || looksRandom(value);
const isPasswordLike = (value: string): boolean => isKeyLike(value) || isWords(value);

const PLACES: Place[] = [
  // For MySQL's programs, a word after `-p ` is the database.
  option(String.raw`mysql\w{0,8}|mariadb[\w-]{0,8}|7za?|unrar|rar`, 'p', ''),
  option(String.raw`sshpass|mongo\w{0,8}|(?:docker|podman|helm registry|az|oc|cf)["', ]{1,4}login|cqlsh`, 'p'),
  // A command that is put together in pieces names its program elsewhere. A port has no letters, and a flag no digits.
  {
    needs: /mysql|mariadb/i,
    pattern: place(String.raw`[\s"']-p(?=[^\s"']{0,200}[A-Za-z])(?=[^\s"']{0,200}\d)([^\s"'\x60\\]{6,200})`),
  },
  // `kubectl describe` prints a word on each line.
  {
    needs: /--[\w-]{0,40}(?:password|secret|token|key)\r?\n/,
    pattern: place(String.raw`\s--[\w-]{0,40}(?:password|secret|token|api-key)\r?\n[ \t]{1,40}((?!-)\S{1,200})`),
    holds: isPasswordLike,
  },
  // An item of a list in a properties file.
  {
    needs: /\d\] ?=/,
    pattern: place(String.raw`(?:password|secret|token|(?:api|access)[-_]?key)s?\[\d{1,4}\] ?= ?${ARGUMENT}`, 'i'),
    holds: isPasswordLike,
  },
  option('redis-cli|valkey-cli', 'a'),
  option('sqlcmd|bcp|isql|ipmitool|mosquitto_[ps]ub|zip|unzip', 'P'),
  option(String.raw`ldap\w{3,8}`, 'w'),
  option('openssl', '[kK]', GAP),
  option('keytool', 'new', GAP),
  // An option with one dash that names a secret. OpenSSL's may say where the secret is kept instead.
  {
    needs: AN_OPTION,
    pattern: place(
      String.raw`[\s"']-(?:[a-z][\w-]{0,20})?(?:(?<!by)pass(?:word|wd|phrase)?|pwd?|secret|token)${GAP}${ARGUMENT}`,
      'i',
    ),
    holds: (value) => !AFTER_OPTION.test(value) && !/^[\s+.,)]|^(?:pass|env|file|fd):|^stdin$/.test(value),
  },
  {
    needs: A_PHRASE,
    pattern: place(String.raw`-\w{1,20}(?:=|${GAP})(?:"pass:([^"\n]{1,200})"|'pass:([^'\n]{1,200})')`),
  },
  {
    needs: A_PHRASE,
    pattern: place(String.raw`-\w{1,20}(?:=|${GAP})pass:${ARGUMENT}`),
    holds: (value) => !/^[\s+.,)]/.test(value),
  },
  option(String.raw`snmp\w{3,8}`, '[cAX]', GAP),
  {
    pattern: place(
      String.raw`(?:ConvertTo-SecureString(?: -String)?|rabbitmqctl (?:add_user|change_password) \S{1,80}|\/user:\S{1,80}) (?!\/)${ARGUMENT}`,
    ),
  },
  option('gh["\', ]{1,4}secret', '(?:b|-body)', `(?:=|${GAP})`),
  { pattern: place(String.raw`--from-literal(?:=|${GAP})["']?[\w.-]{1,80}=${ARGUMENT}`) },
  {
    needs: /vault|bao|net user|unlock|ngrok|AUTH/,
    pattern: place(
      String.raw`\b(?:(?:vault|bao)${GAP}["']?(?:login|(?:operator )?unseal)|net user [^\s/]{1,80}|bw unlock|ngrok (?:config add-)?authtoken|AUTH(?: [a-z][\w-]{0,40}(?= ))?)${GAP}(?!\/)${ARGUMENT}`,
    ),
    holds: isPasswordLike,
  },
  {
    needs: /mc (?:alias|config)|sonar\.login/,
    pattern: place(String.raw`(?:\bmc (?:alias set|config host add)(?: \S{1,200}){3} |sonar\.login=)${ARGUMENT}`),
  },
  { pattern: place(String.raw`lftp${UP_TO_OPTION}-u [\w.@-]{1,80},${ARGUMENT}`) },
  // Ruby's calls and Python's pairs need no brackets.
  {
    pattern: place(
      String.raw`(?:(?:basic|digest)_auth|\.login|\.auth ?=) [^\s,]{1,80}, ?(?:"([^"\n]{1,200})"|'([^'\n]{1,200})')`,
    ),
  },
  { pattern: place(String.raw`USERPWD, ?["'][^\s:"']{0,80}:([^"'\n]{1,200})`) },
  // A table of accounts, which gives each user's password.
  {
    needs: /(?:users|accounts)["']? ?(?::|=>?)? ?[{[]/i,
    pattern: place(
      String.raw`(?::|=>) ?["'](?<=(?:users|accounts)["']? ?(?::|=>?)? ?[{[][^{}[\]]{1,400})([^\s"'\\]{6,200})["']`,
      'i',
    ),
    holds: (value) => (isKeyLike(value) || isLongPhrase(value)) && !/@[\w-]+\.[a-z]|\//.test(value),
  },
  // The first two arguments of a service's client.
  {
    needs: /(?:Client|Client\.[iI]nit|Stripe|OpenAI|Twilio|["']\))\(/,
    pattern: place(
      String.raw`["'](?<=(?:Client|Client\.[iI]nit|Stripe|OpenAI|Twilio|require\(["'][\w@/-]{1,40}["']\))\(\s{0,40}(?:[^,()\n]{1,80},\s{0,40})?.)([\w+=-]{20,200})["']`,
    ),
    holds: looksRandom,
  },
  // A sentence that ends in the password, as installers print it.
  {
    pattern: place(
      String.raw`[pP]assword(?: [\w@.'-]{1,40}){1,6}?(?: is| to| ?:):? {1,4}(?=\S{0,80}\d)([^\s"'\x60\\]{8,200})(?<![.,])`,
    ),
    holds: (value) => looksRandom(value) || (isMixed(value) && !/[(/]|\w\.[a-z]/.test(value)),
  },
  {
    needs: /(?:[kK]|code|appid|APPID)["']? ?[=:]/,
    pattern: place(String.raw`\b(?:[as]k|[AS]K|tk|appid|APPID|(?<=[?&])code)["']? ?[=:] ?["']?([\w+=-]{12,200})`),
    holds: looksRandom,
  },
  // Oracle's `user/password@host`.
  {
    needs: /@(?<=\/[^\s/@]{5,100}@)/,
    pattern: place(String.raw`["' :][\w$#]{1,40}\/([^\s\/@"'\x60]{5,100})@[\w\/(]`),
    holds: (value) => isMixed(value) && !/^[a-z\d]+[-.]/.test(value),
  },
  {
    needs: /@(?<=\/[^\s/@]{5,100}@)/,
    pattern: place(
      String.raw`[cC]onnect(?:ion)?\(["'][\w$#]{1,40}\/([^\s\/@"']{5,100})@|["' ][\w$#]{1,40}\/([^\s\/@"']{5,100})@(?:\/\/)?[\w.-]{1,100}:\d{4,5}[\/:]\w`,
    ),
  },
  // Settings that a space parts from their value, in Redis's file and in `.netrc`.
  {
    needs: A_REDIS_SETTING,
    pattern: place(
      String.raw`(?:(?:^|["'\x60])[ \t#]{0,40}|\b(?:set|SET) )(?:requirepass|masterauth)[ \t]{1,40}${ARGUMENT}`,
      'm',
    ),
  },
  // After a file's name, a diff's sign or a command, the setting may also be a word of a sentence.
  {
    needs: A_REDIS_SETTING,
    pattern: place(String.raw`(?:requirepass|masterauth)[ \t]{1,40}${ARGUMENT}`),
    holds: isPasswordLike,
  },
  // Any other such setting that fills its line or string. nginx's `proxy_pass` and its like name a server.
  {
    needs: /(?:[_-](?:pass|pw|secret)\w{0,6}|pw)[ \t]/,
    pattern: spacedSetting(
      String.raw`(?!(?:proxy|fastcgi|uwsgi|scgi|grpc|memcached)_pass\b)(?:[a-z][\w-]{0,40}[_-](?:pass(?:word|wd|phrase)?|pwd?|secret)|(?:root|bind)pw)`,
    ),
    holds: isPasswordLike,
  },
  {
    needs: /(?:pass\w{2,6}|secret)[ \t]/,
    pattern: spacedSetting('(?:pass(?:word|wd|phrase)|secret)'),
    holds: (value) => isKeyLike(value) || isLongPhrase(value),
  },
  {
    needs: /machine|default\s/,
    pattern: place(
      String.raw`\b(?:machine \S{1,200}|default)\s{1,40}login \S{1,200}\s{1,40}password[ \t]{1,40}${ARGUMENT}`,
    ),
  },
  // A line of `.pgpass`, and an account that is noted with its password.
  {
    pattern: place(String.raw`:(?:5432|\*):[\w*-]{1,63}:[\w*-]{1,63}:([^\s"'\x60\\]{1,200})`),
    holds: (value) => isKeyLike(value) || isWords(value, 4),
  },
  {
    needs: / (?:admin|root) ?[:/]/,
    pattern: place(String.raw`(?:#|\/\/|login:?) (?:admin|root)(?::| ?\/ ?)([^\s"'\x60\\/]{1,200})`),
    holds: isPasswordLike,
  },
  {
    needs: /log ?in|sign in|account|cred|账[号户]/i,
    pattern: place(
      String.raw`(?:\b(?:log ?in|sign in|account|credentials?|creds)(?: with| as| using| is|:) |账[号户][:：] ?)[\w.@-]{1,60}(?::| ?\/ ?)([^\s"'\x60\\/]{1,200})`,
      'i',
    ),
    holds: isPasswordLike,
  },
  // `user:password` on its way into a `Basic` header.
  {
    needs: /btoa|64|Buffer\.from|ncodeToString/,
    pattern: place(
      String.raw`(?:btoa|b64encode|[bB]ase64(?:_|::|\.)encode|encode64|Buffer\.from|[eE]ncodeToString|ToBase64String)\((?:[\w.[\]]{1,40}\()?[bf]?["'\x60][\w.@-]{1,80}:(?!\/\/)([^\s"'\x60\\]{1,200})|[\s"'][\w.@-]{1,80}:([^\s"'\x60\\]{1,200})["']? ?\| ?base64`,
    ),
  },
  { pattern: place(String.raw`%3[Dd](?<=(?:passw(?:or)?d|pwd|secret|token|key)...)((?:(?!%26)[\w%.~-]){3,400})`) },
  // A form's nested field, and JSON in a query.
  {
    needs: /%5D=|%22%3A/i,
    pattern: place(
      String.raw`(?:passw(?:or)?d(?:_confirmation)?|pwd|secret|token|key)(?:%5D=([^\s&"'\x60\\]{3,400})|%22%3A(?:%20|\+)?%22((?:(?!%22)[^\s&"'\x60\\]){3,400}))`,
      'i',
    ),
  },
  { needs: AN_OPTION, pattern: place(String.raw`[\s"']-p([^\s"'\x60\\]{8,200})`), holds: looksRandom },
  {
    needs: AN_OPTION,
    pattern: place(
      String.raw`[\s"'](?:-[a-zA-Z]{0,4}[uU]|-a|--(?:proxy-)?user|--auth)(?:=|${GAP})?(?:"[^\s:"]{0,80}[:%]([^"\n]{1,200})"|'[^\s:']{0,80}[:%]([^'\n]{1,200})'|[\w.@$\\{}-]{0,80}[:%]([^\s"'\x60\\]{1,200}))`,
    ),
    // `docker run -u 1000:1000` and `date -u +%s` hold none.
    holds: (value) => !/^\d{1,5}$|^\/\//.test(value),
  },
  { pattern: place(String.raw`\bhtpasswd -\w{0,4}b\w{0,4} (?:[^\s"']{1,200} ){1,2}${ARGUMENT}`) },
  {
    needs: /sudo|passwd|-stdin|-token|kinit/,
    pattern: place(
      String.raw`\b(?:echo|printf) (?:-n )?${ARGUMENT} ?\|[^\n|]{0,120}?(?:sudo -S|passwd|-stdin|--with-token|kinit)`,
    ),
  },
  {
    pattern: place(String.raw`\bidentified (?:with \w{1,40} )?by (?:password )?${ARGUMENT}`, 'i'),
    holds: (value) => !/^[a-z]+\W?$/.test(value),
  },
  { pattern: place(String.raw`\bIDENTIFIED (?:WITH \w{1,40} )?BY ['"]([^'"\n]{1,200})['"]`) },

  // A password may hold what a URL reserves. A port and a path with an `@` in it are none.
  {
    pattern: place(
      String.raw`:\/\/[^\s:/"'\x60\\]{0,80}:(?!\d{1,5}[/?,]|[$#]?\{\w{1,40}\}\/)((?:(?!:\/\/)[^\s"'\x60\\]){1,200})(?<!\/)@(?=[\w[{$%/#]|["'\x60] ?[+.])`,
    ),
  },
  { pattern: place(String.raw`:\/\/([\w.~%-]{16,200})(?::[\w-]{0,20})?@`), holds: looksRandom },
  // On the web, a user with no password is a token.
  { pattern: place(String.raw`\bhttps?:\/\/([\w.~%-]{8,200})@`), holds: isKeyLike },
  {
    pattern: place(String.raw`[?&;](?:key|sig|signature|sid|[a-z]{0,8}sess(?:ion)?_?id)=([\w.~%+/-]{8,2000})`, 'i'),
    holds: isKeyLike,
  },
  { pattern: place(String.raw`[?&]${QUERY_KEY}=([\w.~%+/-]{1,2000})`, 'i') },
  // A query that is given as a table, or one parameter at a time.
  {
    needs: /param|query|qs|urlencode/i,
    pattern: place(
      String.raw`\b${QUERY_KEY}(?<=(?:params|parameters|query|querystring|\bqs|urlencode)["']?\s{0,4}(?:=>?|:|\()\s{0,4}(?:dict\(|array\(|[{[])(?:(?:[^{}[\]()]|\([^()]{0,80}\)|\[[^[\]]{0,80}\]){0,400},)?\s{0,80}["':]?\w{3,9})["']? ?(?::|=>?) ?${QUOTED}`,
      'i',
    ),
  },
  {
    needs: /param|query/i,
    pattern: place(
      String.raw`(?:(?:params|query)(?:\(\))?\.(?:set|add|append|put)|(?:query|add|set)Param(?:eter)?)\(["']${QUERY_KEY}["'], ?${QUOTED}|(?:params|query)\[["']${QUERY_KEY}["']\] ?= ?${QUOTED}`,
      'i',
    ),
  },
  { needs: /@(?:tcp|unix|\/)/, pattern: place(String.raw`[\w}]:([^\s"'\x60\\:]{1,200})@(?:(?:tcp|unix)\(|\/\w)`) },
  {
    needs: /oracle|sqlplus|pdp /,
    pattern: place(
      String.raw`\b(?:jdbc:oracle:\w{3,4}:|(?:sqlplus|expdp|impdp) (?:-\w )?)\w{1,40}\/([^\s'"\\]{1,200}(?=@)|[^\s'"\\]{1,200})`,
    ),
  },
  {
    kind: 'webhook-url',
    needs: /hook|ifttt/,
    pattern: place(
      String.raw`(?:hooks\.slack\.com\/(?:services|workflows|triggers)|discord(?:app)?\.com\/api\/(?:v\d{1,2}\/)?webhooks|office(?:365)?\.com\/webhook(?:b2)?|\/bot\/v2\/hook|hooks\.zapier\.com\/hooks\/catch|maker\.ifttt\.com\/[\w/]{1,80}\/key)\/([\w@/-]{8,400})`,
    ),
    holds: isKeyLike,
  },
  {
    pattern: place(
      String.raw`(?:hooks?|hc-ping|events(?:\.eu)?\.pagerduty|ftqq)\b[\w./-]{0,80}?\/([\w-]{20,200})`,
      'i',
    ),
    holds: looksRandom,
  },
  {
    kind: 'telegram-token',
    needs: /:AA|\/bot/,
    pattern: place(String.raw`\d{8}:(AA[\w-]{30,40})|\/bot\d{6,12}:([\w-]{8,80})`),
  },
  {
    needs: /SK[a-f\d]|key-|-us\d/,
    pattern: place(String.raw`\b(?:SK|key-)([a-f0-9]{32})\b|\b([a-f0-9]{32})-us\d{1,2}\b`),
  },

  {
    kind: 'authorization-header',
    pattern: place(
      String.raw`authorization${HEADER_JOINT}(?:[bf$]?["'\x60])?[A-Za-z][\w-]{1,30} (?:(\w{1,30}=(?![=\s])${TO_END_OF_HEADER})|([^\s"'\x60\\]{4,${MAX_VALUE_CHARACTERS}}))`,
      'i',
    ),
    holds: (value) => !/^[A-Za-z][a-z]{0,11}\W?$|^[\w.]+[([]/.test(value),
  },
  {
    pattern: place(String.raw`\b(?:Basic|Bearer|Token) ([\w.~+/-]{8,2000}={0,2})`),
    holds: (value) => isKeyLike(value) || /^[ -9;-~]+:[ -~]+$/.test(Buffer.from(value, 'base64').toString('latin1')),
  },
  {
    pattern: place(
      String.raw`(?:cookie(?:: ?|${HEADER_JOINT}\[?[bf$]?["'\x60]|${GAP}["']?)|curl${UP_TO_OPTION}-b${GAP}["']?)[\w.%-]{1,80}=(?![=>])(${TO_END_OF_HEADER})`,
      'i',
    ),
  },
  { pattern: place(String.raw`(?:Basic|Bearer|Token)["'], ?["']([^\s"'\\]{8,2000})["']`), holds: isKeyLike },
  // A cookie that is known by its attributes, and a line of a cookie jar.
  {
    needs: /; ?(?:path=|domain=|expires=|max-age=|samesite=|httponly|secure)/i,
    pattern: place(
      String.raw`=(?<!(?:path|domain|expires)=)([^\s;"'\x60\\]{6,2000}); ?(?:path=|domain=|expires=|max-age=|samesite=|httponly|secure\b)`,
      'i',
    ),
    holds: isKeyLike,
  },
  { pattern: place(String.raw`\t(?:TRUE|FALSE)\t\d{1,12}\t\S{1,200}\t([^\s"\\]{1,4096})`) },
  {
    kind: 'card-number',
    needs: /\d{4}[ -]?\d{4}/,
    pattern: place(
      String.raw`\b(?<![.-])([2-6]\d{3}(?:\d{9,15}|([ -])\d{4,6}\2\d{4,5}(?:\2\d{4})?(?:\2\d{3}(?![ -]?\d))??))\b(?![.-]\d)`,
    ),
    holds: isCardNumber,
  },
];

/** In `'-p ' . $word . ' ssh'`, what seems quoted is code. */
const BETWEEN_STRINGS = /^(?: [+.]|,) \S.*(?: [+.]|,) $/;
const QUICK_TESTS = [...new Set(PLACES.flatMap(({ needs }) => needs ?? []))];

const KEY_FILE = /-----BEGIN [A-Z\d ]{0,20}PRIVATE KEY(?: BLOCK)?-----(.{0,16000}?)(?=-----(?:END|BEGIN)|$)/dgs;
const KEY_LINE =
  /(?<!\\)[A-Za-z0-9+/]{16,}={0,2}|(?<=\\[rn])[A-Za-z0-9+/]{16,}={0,2}|(?<!\\)[A-Za-z0-9+/]{2,15}={1,2}/g;

export function placedValues(text: string): SecretMatch[] {
  const found: SecretMatch[] = [];
  const passed = new Set(QUICK_TESTS.filter((test) => test.test(text)));
  for (const { pattern, needs, holds, kind = POSSIBLE_SECRET } of PLACES) {
    if (needs && !passed.has(needs)) continue;
    // `matchAll` would copy the pattern, which for a short text costs more than the search.
    pattern.lastIndex = 0;
    for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
      const [start, end] = match.indices?.find((span, group) => group > 0 && span !== undefined) ?? [0, 0];
      const value = text.slice(start, end);
      if (standsForValue(value) || BETWEEN_STRINGS.test(value)) continue;
      if (holds?.(value) ?? true) found.push({ kind, start, end });
    }
  }
  // A key's lines may be quoted, numbered or commented out, and an encrypted one has headers.
  for (const file of text.matchAll(KEY_FILE)) {
    const offset = file.indices?.[1]?.[0] ?? 0;
    for (const { 0: line, index } of (file[1] ?? '').matchAll(KEY_LINE)) {
      const isKeyLine =
        line.length >= 40 || looksRandom(line) || text.startsWith('-----END', file.index + file[0].length);
      if (isKeyLine) found.push({ kind: 'private-key', start: offset + index, end: offset + index + line.length });
    }
  }
  return found;
}

/** Visa, Mastercard, American Express, Diners Club, JCB, Discover and UnionPay, each with its lengths. */
const CARD = /^(?:4\d{15}(?:\d{3})?|(?:5[1-5]|2[2-7]|35)\d{14}|3[47]\d{13}|3[068]\d{12}|6[0245]\d{14,17})$/;

function isCardNumber(written: string): boolean {
  const digits = written.replace(/\D/g, '');
  const luhnSum = [...digits].reverse().reduce((sum, digit, index) => {
    const weighted = Number(digit) * (index % 2 === 1 ? 2 : 1);
    return sum + (weighted > 9 ? weighted - 9 : weighted);
  }, 0);
  return CARD.test(digits) && luhnSum % 10 === 0;
}
